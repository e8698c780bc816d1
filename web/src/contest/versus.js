/** @import { Session } from '../net/session.js' */

import { make, seatMark, setText } from '../ui/dom.js';
import { addScreen } from '../ui/page.js';
import { absenceLine, pairingLine } from './pairing.js';

/** The dancing marks that show a wait. */
export const busyMarks = () => make('div', 'marks busy', ...[0, 1, 2, 3].map((seat) => seatMark(seat)));

/**
 * Shows the screen that stands for a reserved room's lobby: who plays whom, and who is still awaited.
 * @param {string} title What the match is a part of.
 * @param {() => void} leave
 */
export function showVersus(title, leave) {
  const [pairing, absence] = [make('h1', { ariaLive: 'polite' }), make('p', 'lead')];
  const screen = addScreen(
    { id: 'versus', title: 'Your match is ready', className: 'notice dark' },
    busyMarks(),
    make('p', 'caption', title),
    pairing,
    absence,
    make('button', { className: 'link', onclick: leave }, 'Leave'),
  );
  return {
    ...screen,
    /**
     * May be called on every frame.
     * @type {(session: Session, now: number) => void}
     */
    update({ welcome, room, phaseEndsAt }, now) {
      if (welcome?.seat == null || !room) return;
      const seconds = phaseEndsAt && Math.max(1, Math.ceil((phaseEndsAt - now) / 1000));
      setText(pairing, pairingLine(room.seats, welcome.seat, welcome.rules));
      setText(absence, absenceLine(room.seats, welcome.seat, seconds));
    },
  };
}
