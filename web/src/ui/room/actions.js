// The buttons that move a room from phase to phase, and the lines that say what it is waiting for.

/** @import { RoomView, Send } from '../../../types/client' */
/** @import { ClientMessage } from '../../../types/wire' */

import { sidesOf } from '../../sides.js';
import { allOf, byId, setText, setVisible } from '../dom.js';
import { turnLine, waitingLine } from './status.js';

for (const row of allOf('.actions')) row.append(byId('actions', HTMLTemplateElement).content.cloneNode(true));
const timers = allOf('.starts-in');

/** @type {(view: RoomView, send: Send, spectating: boolean) => void} */
export function showActions(view, send, spectating) {
  const { welcome, room, self, hosting, gathering } = view;
  /** @type {(selector: string, visible: unknown, message: ClientMessage, label?: string) => void} */
  function offer(selector, visible, message, label) {
    for (const button of allOf(selector)) {
      setVisible(button, visible);
      if (label) setText(button, label);
      button.onclick = () => send(message);
    }
  }

  const seated = welcome.seat != null;
  const queued = view.queue.some((person) => person === self);
  const ready = !!self?.ready;
  const readyLabel = room.phase === 'results' ? ['Rematch', 'Rematch ✓'] : ['I’m ready', 'Ready ✓'];
  offer('.ready', seated && gathering, { type: ready ? 'unready' : 'ready' }, readyLabel[Number(ready)]);
  for (const button of allOf('.ready')) button.ariaPressed = String(ready);

  const anyone = room.seats.some((occupant) => occupant && !occupant.bot);
  offer('.start', hosting && gathering && anyone, { type: 'start' });
  for (const button of allOf('.start')) button.classList.toggle('primary', spectating);
  offer('.pause', hosting && room.phase === 'playing', { type: 'pause', paused: true });
  // In a rolling upgrade the room may be on a node that numbers nobody, and has no `resume` either.
  const resumable = hosting && room.phase === 'paused' && !room.waiting;
  offer('.resume', resumable, welcome.id == null ? { type: 'pause', paused: false } : { type: 'resume' });

  const inPlay = sidesOf(welcome.rules).flatMap((side) => side.map((seat) => room.seats[seat]));
  const seatFree = (gathering || room.drop_in) && inPlay.some((occupant) => !occupant || occupant.bot);
  const sitLabel = seatFree ? 'Take a seat' : 'Join the queue';
  offer('.sit', !seated && !queued && !spectating, { type: 'sit' }, sitLabel);
  // A room with no host is quick play's, and has no queue to go to.
  const mayStand = (seated && room.host_id != null) || queued;
  offer('.stand', mayStand, { type: 'stand' }, seated ? 'Sit out' : 'Leave the queue');
  for (const link of allOf('.play-too')) setVisible(link, spectating && !hosting);

  for (const line of allOf('.waiting-for')) setText(line, waitingLine(view));
  for (const line of allOf('.turn')) setText(line, spectating ? '' : turnLine(view));
}

/**
 * May be called on every frame.
 * @param {number | null} seconds Until the match starts by itself.
 */
export function showStartTimer(seconds) {
  for (const timer of timers) setText(timer, seconds == null ? '' : `Starts in ${seconds} s`);
}
