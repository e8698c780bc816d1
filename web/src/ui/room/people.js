// The lists of a room's people: the seats, the queue and the watchers, with the host's buttons for each.

/** @import { Person, RoomView, Send } from '../../../types/client' */
/** @import { Strength } from '../../../types/wire' */
/** @import { Child } from '../dom.js' */

import { counted, isolated } from '../../format.js';
import { sidesOf } from '../../sides.js';
import { ask } from '../dialogs.js';
import { allOf, byId, fill, icon, make, seatMark, setVisible } from '../dom.js';

/** @type {Strength[]} */
const STRENGTHS = ['easy', 'normal', 'hard'];
const CROWN = 'M4 18L3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11z';
const CROSS = 'M6 6l12 12M18 6L6 18';

/** @type {(view: RoomView, send: Send) => void} */
export function showPeople(view, send) {
  const { welcome, queue, watchers, hosting, self } = view;
  fill(
    byId('seats'),
    sidesOf(welcome.rules).flatMap((side, index) => [
      index > 0 && !!welcome.rules.sides && make('li', 'versus caption', 'against'),
      ...side.map((seat) => seatRow(seat, view, send)),
    ]),
  );
  /** @type {(person: Person, lead: Child) => HTMLElement} */
  const row = (person, lead) =>
    personRow('', lead, person.label, [tag(person), roles(person, view)], hostButtons(person, view, send));
  fill(
    byId('queue'),
    queue.map((person, index) => row(person, make('b', 'place', String(index + 1)))),
  );
  // Only the host needs to see watchers who gave no name, to be able to kick them.
  const listed = watchers.filter((person) => person.name || (hosting && person !== self));
  fill(
    byId('watchers'),
    listed.map((person) => row(person, null)),
  );
  setVisible(byId('queue-block'), queue.length);
  setVisible(byId('watchers-block'), listed.length);
  showLineUp(view);
}

/**
 * The next match's players and the queue, in brief, for the results screen.
 * @param {RoomView} view
 */
function showLineUp(view) {
  const seats = sidesOf(view.welcome.rules).flat();
  const chips = seats.map((seat) => {
    const occupant = view.seats[seat];
    if (!occupant) return null;
    const state = !occupant.bot && tag(occupant, view);
    return make('li', `seat-${seat}`, seatMark(seat), make('bdi', 'name', occupant.label), state);
  });
  fill(byId('next-players'), chips);
  for (const list of allOf('.queue-chips')) {
    fill(
      list,
      view.queue.map(({ label }, index) =>
        make('li', '', make('b', 'place', String(index + 1)), make('bdi', 'name', label)),
      ),
    );
    if (list.parentElement) setVisible(list.parentElement, view.queue.length);
  }
}

/** @type {(seat: number, view: RoomView, send: Send) => HTMLElement} */
function seatRow(seat, view, send) {
  const occupant = view.seats[seat];
  const [className, mark] = [`seat-${seat}`, seatMark(seat)];
  if (!occupant) {
    const add = () => send({ type: 'add_bot', seat });
    const buttons = view.hosting
      ? [button(`bot-${seat}`, `Add bot to seat ${seat + 1}`, 'Add bot', add)]
      : [];
    return personRow(`${className} empty`, mark, 'Free seat', [], buttons);
  }
  const { label, bot, wins } = occupant;
  const note = [roles(occupant, view), bot && `${bot} bot`, wins && counted(wins, 'win')];
  const notes = [!bot && tag(occupant, view), note.filter(Boolean).join(' · ')];
  if (!bot) return personRow(className, mark, label, notes, hostButtons(occupant, view, send));
  const strength = STRENGTHS[(STRENGTHS.indexOf(bot) + 1) % STRENGTHS.length];
  const buttons = [
    button(`strength-${seat}`, `Make ${strength}: ${label}`, `Make ${strength}`, () =>
      send({ type: 'add_bot', seat, strength }),
    ),
    button(`bot-${seat}`, `Remove ${label}`, icon(CROSS), () => send({ type: 'remove_bot', seat })),
  ];
  return personRow(className, mark, label, notes, view.hosting ? buttons : []);
}

/** @type {(className: string, lead: Child, label: string, notes: Child[], buttons: Child[]) => HTMLElement} */
function personRow(className, lead, label, notes, buttons) {
  const who = make('div', 'grow', make('bdi', 'name', label), make('small', '', ...notes));
  return make('li', className, lead, who, buttons.length > 0 && make('div', 'row wrap', ...buttons));
}

/** @type {(person: Person, view: RoomView) => string} */
function roles(person, { self, host }) {
  return [person === self && 'you', person === host && 'host'].filter(Boolean).join(' · ');
}

/**
 * Says that someone is away or, given the view, whether a seated person is ready.
 * @type {(person: Person, view?: RoomView) => HTMLElement | false}
 */
function tag({ id, ready, away }, view) {
  if (away) return make('span', 'state', 'Away');
  if (!view?.gathering) return false;
  if (ready) return make('span', 'state set', 'Ready ✓');
  const awaited = id != null && view.room.awaited?.includes(id);
  return awaited ? make('span', 'state awaited', 'Awaited') : make('span', 'state', 'Not ready');
}

/** @type {(person: Person, view: RoomView, send: Send) => Child[]} */
function hostButtons(person, { hosting, self, seats }, send) {
  const { id, label } = person;
  if (!hosting || person === self) return [];
  const promote = async () => {
    const question = {
      title: `Make ${isolated(label)} the host?`,
      text: 'They will run the room in your place.',
    };
    if (id != null && (await ask({ ...question, yes: 'Make host' }))) send({ type: 'make_host', id });
  };
  const kick = async () => {
    const question = { title: `Kick ${isolated(label)}?`, text: 'They cannot come back to this room.' };
    if (!(await ask({ ...question, yes: 'Kick' }))) return;
    // A node of an older version numbers nobody.
    send(id == null ? { type: 'kick', seat: seats.indexOf(person) } : { type: 'kick_person', id });
  };
  return [
    id != null && button(`promote-${id}`, `Make ${label} the host`, icon(CROWN), promote),
    button(`kick-${id}`, `Kick ${label}`, 'Kick', kick),
  ];
}

/**
 * The id lets it keep the focus when its list is built again.
 * @type {(id: string, label: string, face: Child, onclick: () => void) => HTMLElement}
 */
function button(id, label, face, onclick) {
  return make('button', { id, className: 'small', ariaLabel: label, title: label, onclick }, face);
}
