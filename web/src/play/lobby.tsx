// The room's panel, which is the lobby and later a dialog. Quick play needs neither, so it is fetched on first use.

import { useLayoutEffect, useState } from 'preact/hooks';
import type { Rotation } from '../../types/wire';
import { Feats, boardTitle } from '../campaign/board.js';
import { dotted } from '../format.js';
import { Choice, Choices } from '../ui/dialog.js';
import { HelpButton } from '../ui/home.js';
import { Icon, sideColours } from '../ui/labels.js';
import { toast } from '../ui/notices.js';
import { ReportButton } from '../ui/report-link.js';
import { Screen } from '../ui/screen.js';
import { CodeLetters, CopyField, InviteQr, LocalWarning, inviteLink } from '../ui/share.js';
import { Actions, type RoomProps } from './actions.js';
import { ChooseBoard } from './board-choice.js';
import { LeaveLink } from './match-screen.js';
import { Tally } from './people.js';
import { Reactions } from './reactions.js';
import { type RoomView, type Send, watchingLine } from './room-view.js';
import { Seats, Unseated } from './seats.js';
import './lobby.css';

const ROTATIONS: [Rotation, string][] = [
  ['none', 'Keep seats'],
  ['winner_stays', 'Winner stays'],
  ['everyone', 'Take turns'],
];

const ROTATION_NAMES: Record<Rotation, string | false> = {
  none: false,
  winner_stays: 'winner stays',
  everyone: 'everyone in turn',
};

/** The room's settings, for the line above the mode's name. */
function settingsLine({ room }: RoomView) {
  const rotation = room.rotation && ROTATION_NAMES[room.rotation];
  return dotted(room.public ? 'Public room' : 'Private room', room.locked && 'locked', rotation);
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
            {rules.journey ? boardTitle(rules.journey) : rules.name}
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
        {welcome.rules.journey && (
          <div class="row wrap">
            <Feats board={welcome.rules.journey} />
            <ChooseBoard visit={visit} view={view} />
          </div>
        )}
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
