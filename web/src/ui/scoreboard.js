/** @import { MatchSetup, Scene } from '../net/scene.js' */
/** @import { Occupant } from '../../types/client' */

import { formatScore, hearts, isolated } from '../format.js';
import { sidesOf } from '../sides.js';
import { byId, fill, make, seatMark, setText, setVisible } from './dom.js';

/** @type {(side: number[], ownSeat: number | null | undefined) => ScoreRow} */
function scoreRow(side, ownSeat) {
  const own = side.some((seat) => seat === ownSeat);
  // A narrow screen cuts the names short, so the player's own comes first.
  const seats = [...side].sort((a, b) => Number(b === ownSeat) - Number(a === ownSeat));
  const [name, points] = [make('bdi', 'name'), make('b', 'points')];
  // A small screen leaves out the note, and keeps the standing.
  const [note, standing] = [make('span', 'note'), make('span', 'standing')];
  const marks = make('span', 'marks', ...seats.map(seatMark));
  const element = make('li', `seat-${seats[0]}`, marks, name, make('small', '', note, standing), points);
  element.classList.toggle('own', own);
  return { seats, element, name, note, standing, points };
}

/** @typedef {{ seats: number[] } & Record<'element' | 'name' | 'note' | 'standing' | 'points', HTMLElement>} ScoreRow */

/** The scores beside the court, a row to a side. It writes to the page only what has changed. */
export class Scoreboard {
  #setup;
  #rows;

  /** @param {MatchSetup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#rows = sidesOf(setup.rules).map((side) => scoreRow(side, setup.seat));
    fill(
      byId('scores'),
      this.#rows.map(({ element }) => element),
    );
  }

  /** @type {(scene: Scene, occupants: Occupant[]) => void} */
  show({ players }, occupants) {
    const { rules, seat: ownSeat } = this.#setup;
    const scores = players.flatMap((player) => (player ? [player.score] : []));
    const best = Math.max(...scores);
    for (const { seats, element, name, note, standing, points } of this.#rows) {
      const members = seats.flatMap((seat) => {
        const player = players[seat];
        return player ? { ...player.standing, ...occupants[seat], seat, score: player.score } : [];
      });
      setVisible(element, members.length);
      if (!members.length) continue;
      const [{ score }] = members;
      const notes = members.flatMap(({ seat, bot, shield }) => [
        seat === ownSeat && 'you',
        !!bot && 'bot',
        shield && 'shield',
      ]);
      const states = members.map(({ out, away, lives }) =>
        out ? 'out' : away ? 'away' : lives != null && hearts(lives),
      );
      const names = members.map((member) => member.name ?? '');
      setText(name, names.length > 1 ? names.map(isolated).join(' & ') : names[0]);
      setText(note, [...new Set(notes)].filter(Boolean).join(' · '));
      setText(standing, states.filter(Boolean).join(' · '));
      setText(points, rules.team ? '' : formatScore(score));
      element.classList.toggle(
        'out',
        members.every(({ out }) => out),
      );
      element.classList.toggle('leads', score === best && scores.some((other) => other < best));
    }
  }
}
