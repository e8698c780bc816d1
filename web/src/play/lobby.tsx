// The room's panel, which is the lobby and later a dialog, with the buttons that move a room from phase to phase.

import { useLayoutEffect, useState } from 'preact/hooks';
import type { ClientMessage, Rotation } from '../../types/wire';
import { absoluteUrl } from '../api.js';
import { sidesOf } from '../sides.js';
import { Choice, Choices, OpenButton } from '../ui/dialog.js';
import { HelpButton } from '../ui/home.js';
import { useTicking } from '../ui/hooks.js';
import { Icon, sideColours } from '../ui/labels.js';
import { toast } from '../ui/notices.js';
import { ReportButton } from '../ui/report-link.js';
import { ActionButton } from '../ui/requests.js';
import { Screen } from '../ui/screen.js';
import { CodeLetters, CopyField, LocalWarning, Qr } from '../ui/share.js';
import { LeaveLink } from './match-screen.js';
import { Seats, Tally, Unseated } from './people.js';
import { Reactions } from './reactions.js';
import { type RoomView, type Send, settingsLine, turnLine, waitingLine, watchingLine } from './room-view.js';
import type { Visit } from './visit.js';

const ROTATIONS: [Rotation, string][] = [
  ['none', 'Keep seats'],
  ['winner_stays', 'Winner stays'],
  ['everyone', 'Take turns'],
];

/** What each of a room's screens is given. */
export interface RoomProps {
  visit: Visit;
  view: RoomView;
  leave: () => void;
  /** Opens the panel as a dialog. A contest's room has none. */
  openPanel?: () => void;
}

export function Lobby({ isPanelOpen, ...props }: RoomProps & { isPanelOpen: boolean }) {
  const { view, leave, openPanel } = props;
  const { room, rules } = view.welcome;
  return (
    <Screen id="lobby" class={view.hosting ? 'page hosting' : 'page'} title={room} label="Lobby">
      <header>
        <div class="grow">
          <p id="privacy" class="caption">
            {settingsLine(view)}
          </p>
          <h1 id="lobby-mode" class="mode" dir="auto">
            {rules.name}
          </h1>
        </div>
        <nav class="row">
          <HelpButton class="small" aria-label="How to play" title="How to play">
            <Icon path="M7.5 8.5a4.5 4.5 0 1 1 7 3.7q-2.5 1.3-2.5 3.3M12 20v.1" />
          </HelpButton>
          <button class="open-room" onClick={openPanel}>
            People
          </button>
          <LeaveLink class="button" leave={leave} />
        </nav>
        <p id="lobby-aim">{rules.description}</p>
      </header>
      {!isPanelOpen && <RoomPanel {...props} />}
    </Screen>
  );
}

export function RoomPanel({ visit, view }: Pick<RoomProps, 'visit' | 'view'>) {
  const { send } = visit;
  const { welcome, people, self } = view;
  const others = people.flatMap(({ id, name, label, bot }) =>
    id == null || id === self?.id || bot || !name
      ? []
      : { label, target: { room: welcome.room, person: id } },
  );
  return (
    <div id="room" class="wrap" style={sideColours(welcome.rules)}>
      <div class="column">
        <Seats view={view} send={send} />
        <Actions visit={visit} view={view} />
        <Reactions send={send} />
        <Unseated view={view} send={send} />
      </div>
      <div class="column">
        <Invitation code={welcome.room} />
        {view.hosting && <Settings view={view} send={send} />}
        {self?.name && <Rename name={self.name} send={send} />}
        <ReportButton label="Report a name" subjects={others} />
        <Tally view={view} />
        <small class="watching">{watchingLine(view)}</small>
      </div>
    </div>
  );
}

/** The buttons between matches, and the lines that say what the room is waiting for. */
export function Actions({ visit, view }: Pick<RoomProps, 'visit' | 'view'>) {
  const { send, spectating } = visit;
  const { welcome, room, self, hosting, gathering } = view;
  const seconds = useTicking(() => visit.secondsLeft());
  const isSeated = welcome.seat != null;
  const isReady = !!self?.ready;
  const readyLabels = room.phase === 'results' ? ['Rematch', 'Rematch ✓'] : ['I’m ready', 'Ready ✓'];
  const hasPlayers = room.seats.some((occupant) => occupant && !occupant.bot);
  // A room with no host is quick play's, and has no queue to go to.
  const mayStand = (isSeated && room.host_id != null) || view.queue.some((person) => person === self);
  const sending = (message: ClientMessage) => () => send(message);
  return (
    <div class="actions row wrap">
      <b class="turn" role="status">
        {spectating ? undefined : turnLine(view) || undefined}
      </b>
      {isSeated && gathering && (
        <button
          class="ready primary"
          data-first
          aria-pressed={isReady}
          onClick={sending({ type: isReady ? 'unready' : 'ready' })}
        >
          {readyLabels[Number(isReady)]}
        </button>
      )}
      <SitButton visit={visit} view={view} look="primary" />
      {hosting && gathering && hasPlayers && (
        <ActionButton class={spectating ? 'start primary' : 'start'} action={sending({ type: 'start' })}>
          Start now
        </ActionButton>
      )}
      {hosting && gathering && (
        <OpenButton
          load={() => import('../ui/mode-choice.js')}
          dialog={({ NextMode }, close) => (
            <NextMode
              current={room.mode}
              change={(mode) => send({ type: 'set_mode', mode })}
              onClose={close}
            />
          )}
        >
          Change mode
        </OpenButton>
      )}
      {mayStand && (
        <button class="link" onClick={sending({ type: 'stand' })}>
          {isSeated ? 'Sit out' : 'Leave the queue'}
        </button>
      )}
      {spectating && !hosting && (
        <a class="button" href={`?room=${welcome.room}`}>
          Join in
        </a>
      )}
      <p class="status">
        <span class="waiting-for" role="status">
          {waitingLine(view) || undefined}
        </span>{' '}
        {gathering && seconds && <b class="starts-in">Starts in {seconds} s</b>}
      </p>
    </div>
  );
}

/** Nothing, unless the person has neither a seat nor a place in the queue. */
export function SitButton({ visit, view, look }: Pick<RoomProps, 'visit' | 'view'> & { look: string }) {
  const { welcome, room, self, gathering } = view;
  if (visit.spectating || welcome.seat != null || view.queue.some((person) => person === self)) return null;
  const inPlay = sidesOf(welcome.rules).flatMap((side) => side.map((seat) => room.seats[seat]));
  const isSeatFree = (gathering || room.drop_in) && inPlay.some((occupant) => !occupant || occupant.bot);
  return (
    <button class={`sit ${look}`} onClick={() => visit.send({ type: 'sit' })}>
      {isSeatFree ? 'Take a seat' : 'Join the queue'}
    </button>
  );
}

const Settings = ({ view: { room }, send }: { view: RoomView; send: Send }) => (
  <div id="settings" class="wrap">
    <Choices id="rotation" legend="After each match">
      {ROTATIONS.map(([rotation, label]) => (
        <Choice
          key={rotation}
          name="rotation"
          value={rotation}
          checked={rotation === (room.rotation ?? 'none')}
          onChange={() => send({ type: 'set_rotation', rotation })}
        >
          {label}
        </Choice>
      ))}
    </Choices>
    <Choices legend="Newcomers">
      <Choice
        type="checkbox"
        checked={!!room.drop_in}
        onChange={(event) => send({ type: 'set_drop_in', allowed: event.currentTarget.checked })}
      >
        May join mid-match
      </Choice>
      <Choice
        id="lock"
        type="checkbox"
        checked={!!room.locked}
        onChange={(event) => send({ type: 'lock', locked: event.currentTarget.checked })}
      >
        Locked out
      </Choice>
    </Choices>
  </div>
);

function Rename({ name, send }: { name: string; send: Send }) {
  const [typed, setTyped] = useState(name);
  // Only a change of name resets the field, so that other news of the room does not undo the typing.
  useLayoutEffect(() => setTyped(name), [name]);
  function submit(event: Event) {
    event.preventDefault();
    if (typed === name) toast('That is your name already. Type a new one first.');
    else send({ type: 'rename', name: typed });
  }
  return (
    <form id="rename" onSubmit={submit}>
      <label class="caption" for="new-name">
        You are shown as
      </label>
      <div class="row joined">
        <input
          id="new-name"
          class="grow"
          required
          maxLength={32}
          dir="auto"
          autocomplete="nickname"
          spellcheck={false}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button>Rename</button>
      </div>
    </form>
  );
}

const inviteLink = (code: string) => absoluteUrl(`?room=${code}`);

export const InviteQr = ({ code }: { code: string }) => (
  <Qr text={inviteLink(code)} alt="QR code of the invite link" />
);

const Invitation = ({ code }: { code: string }) => (
  <div id="invitation" class="dark row wrap">
    <div class="grow">
      <h2 class="caption">Invite friends</h2>
      <CodeLetters code={code} />
      <a id="big-screen" href={`?watch=${code}`} target="_blank">
        Open on a big screen
      </a>
    </div>
    <InviteQr code={code} />
    <CopyField id="invite-link" label="Invite link" text={inviteLink(code)} />
    <LocalWarning />
  </div>
);
