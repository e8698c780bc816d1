// The buttons that move a room from phase to phase. The lobby, the match and the results share them.

import type { ClientMessage } from '../../types/wire';
import { sidesOf } from '../sides.js';
import { OpenButton } from '../ui/dialog.js';
import { useTicking } from '../ui/hooks.js';
import { ActionButton } from '../ui/requests.js';
import { type RoomView, turnLine, waitingLine } from './room-view.js';
import type { Visit } from './visit.js';

/** What each of a room's screens is given. */
export interface RoomProps {
  visit: Visit;
  view: RoomView;
  leave: () => void;
  /** Opens the panel as a dialog. A contest's room has none. */
  openPanel?: () => void;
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
