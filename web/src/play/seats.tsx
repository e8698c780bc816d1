// The lobby's lists of seats, of the queue and of watchers, with the host's buttons.

import type { ComponentChildren } from 'preact';
import type { Strength } from '../../types/wire';
import { counted, dotted, isolated } from '../format.js';
import { sidesOf } from '../sides.js';
import type { Question } from '../ui/dialog.js';
import { CROSS, Icon, NameLine, SeatMark } from '../ui/labels.js';
import { ActionButton } from '../ui/requests.js';
import { State } from './people.js';
import type { Person, RoomView, Send } from './room-view.js';

const STRENGTHS: Strength[] = ['easy', 'normal', 'hard'];
const CROWN = 'M4 18L3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11z';

interface Props {
  view: RoomView;
  send: Send;
}

/** A person's row is theirs wherever they sit, so a press that began on one person never lands on another. */
export function Seats({ view, send }: Props) {
  const { rules } = view.welcome;
  const rows = sidesOf(rules).flatMap((side, index) => [
    index > 0 && rules.sides && !rules.team && (
      <li key={`versus ${index}`} class="versus caption">
        against
      </li>
    ),
    ...side.map((seat) => (
      <Seat key={view.seats[seat]?.id ?? `seat ${seat}`} seat={seat} view={view} send={send} />
    )),
  ]);
  return (
    <ul id="seats" class="people" aria-label="Seats">
      {rows}
    </ul>
  );
}

function Seat({ seat, view, send }: Props & { seat: number }) {
  const occupant = view.seats[seat];
  const look = { class: `seat-${seat} ${occupant ? '' : 'empty'}`, lead: <SeatMark seat={seat} /> };
  if (occupant && !occupant.bot)
    return <PersonRow {...look} person={occupant} isSeated view={view} send={send} />;

  const button = (id: string, label: string, face: ComponentChildren, onClick: () => void) => (
    <button key={id} id={`${id}-${seat}`} class="small" aria-label={label} title={label} onClick={onClick}>
      {face}
    </button>
  );
  if (!occupant?.bot) {
    const add = button('bot', `Add bot to seat ${seat + 1}`, 'Add bot', () =>
      send({ type: 'add_bot', seat }),
    );
    return <Row {...look} label="Free seat" buttons={view.hosting && [add]} />;
  }
  const { label, bot, wins } = occupant;
  const level = view.room.bot_level;
  const strength = STRENGTHS[(STRENGTHS.indexOf(bot) + 1) % STRENGTHS.length];
  const buttons = [
    button('strength', `Make ${strength}: ${label}`, `Make ${strength}`, () =>
      send({ type: 'add_bot', seat, strength }),
    ),
    button('bot', `Remove ${label}`, <Icon path={CROSS} />, () => send({ type: 'remove_bot', seat })),
  ];
  return (
    <Row
      {...look}
      label={label}
      note={dotted(level ? `level ${level} bot` : `${bot} bot`, wins && counted(wins, 'win'))}
      buttons={view.hosting && buttons}
    />
  );
}

/** The queue, and those who only watch. */
export function Unseated({ view, send }: Props) {
  const { queue, hosting, self } = view;
  // Only the host needs to see watchers who gave no name, to be able to kick them.
  const watchers = view.watchers.filter((person) => person.name || (hosting && person !== self));
  return (
    <>
      <div id="queue-block" hidden={!queue.length}>
        <h2 class="caption">Up next</h2>
        <ol id="queue" class="people">
          {queue.map((person, index) => (
            <PersonRow
              key={person.id}
              lead={<b class="place">{index + 1}</b>}
              person={person}
              view={view}
              send={send}
            />
          ))}
        </ol>
      </div>
      <div id="watchers-block" hidden={!watchers.length}>
        <h2 class="caption">Watching</h2>
        <ul id="watchers" class="people">
          {watchers.map((person) => (
            <PersonRow key={person.id} person={person} view={view} send={send} />
          ))}
        </ul>
      </div>
    </>
  );
}

interface RowProps {
  class?: string;
  lead?: ComponentChildren;
}

function Row(props: RowProps & { label: string; note?: ComponentChildren; buttons: ComponentChildren }) {
  return (
    <li class={`wrap ${props.class ?? ''}`}>
      {props.lead}
      <NameLine name={props.label} note={props.note} />
      {props.buttons && <div class="row wrap">{props.buttons}</div>}
    </li>
  );
}

function PersonRow({
  person,
  isSeated,
  view,
  send,
  ...look
}: Props & RowProps & { person: Person; isSeated?: boolean }) {
  const { id, label, wins } = person;
  const note = (
    <>
      <State person={person} view={isSeated ? view : undefined} />
      {dotted(person === view.self && 'you', person === view.host && 'host', wins && counted(wins, 'win'))}
    </>
  );

  const button = (
    name: string,
    title: string,
    face: ComponentChildren,
    question: Question,
    action: () => void,
  ) => (
    <ActionButton
      key={name}
      id={`${name}-${id}`}
      class="small"
      aria-label={title}
      title={title}
      question={question}
      action={action}
    >
      {face}
    </ActionButton>
  );
  const promotion = {
    title: `Make ${isolated(label)} the host?`,
    text: 'They will run the room in your place.',
    yes: 'Make host',
  };
  const kick = {
    title: `Kick ${isolated(label)}?`,
    text: 'They cannot come back to this room.',
    yes: 'Kick',
  };
  const buttons = view.hosting &&
    person !== view.self &&
    id != null && [
      button('promote', `Make ${label} the host`, <Icon path={CROWN} />, promotion, () =>
        send({ type: 'make_host', id }),
      ),
      button('kick', `Kick ${label}`, 'Kick', kick, () => send({ type: 'kick_person', id })),
    ];
  return <Row {...look} label={label} note={note} buttons={buttons} />;
}
