/** @import { GameOver, RoomState, Stats, Welcome } from '../../types/wire' */
/** @import { Court } from '../draw/court.js' */

import { counted, formatScore, formatTime, isolated } from '../format.js';
import { byId, fill, make, seatMark, setText, setVisible, showScreen, speak } from './dom.js';

const STATS = /** @type {const} */ (['saves', 'goals', 'bricks']);

/**
 * Who won, as the player in `ownSeat` would put it.
 * @type {(result: GameOver, ownSeat?: number | null) => string}
 */
export function verdict({ won, winners, names }, ownSeat) {
  if (won != null) return won ? 'The team wins!' : 'The team loses';
  if (winners.length !== 1) return winners.length ? 'It’s a tie' : 'Nobody wins';
  return winners[0] === ownSeat ? 'You win!' : `${isolated(names[winners[0]] ?? '')} wins`;
}

/**
 * @param {GameOver} result
 * @param {Welcome} welcome
 * @param {RoomState} room
 * @param {Court | null} court As the match left it, if this page saw that.
 */
export function showResults(result, welcome, room, court) {
  const { names, scores, stats, winners } = result;
  const title = verdict(result, welcome.seat);
  setText(byId('verdict'), title);
  setText(byId('reason'), result.reason);
  const length = formatTime(result.ticks / welcome.physics_hz);
  setText(byId('series'), `${welcome.rules.name} · match ${room.matches} · ${length}`);
  byId('watch-replay', HTMLAnchorElement).href = `?replay=${encodeURIComponent(result.id)}`;

  const ranked = stats
    .flatMap((each, seat) => (each ? [{ seat, ...each }] : []))
    .sort((a, b) => a.rank - b.rank);
  /** @type {(row: Stats, stat: keyof Stats) => boolean} */
  const isBest = (row, stat) => row[stat] > 0 && ranked.every((other) => other[stat] <= row[stat]);
  const rows = ranked.map((row) => {
    const { seat, rank } = row;
    // Whoever has the seat now may be someone else.
    const occupant = room.seats[seat]?.name === names[seat] ? room.seats[seat] : null;
    const notes = [
      occupant?.ready && !occupant.bot ? 'ready ✓' : occupant && seat === welcome.seat && 'you',
      occupant ? counted(occupant.wins, 'win') : 'left',
    ];
    const who = [
      seatMark(seat),
      make('bdi', 'name', names[seat]),
      make('small', '', notes.filter(Boolean).join(' · ')),
    ];
    return make(
      'tr',
      `seat-${seat}${winners.includes(seat) ? ' winner' : ''}`,
      make('td', 'rank', String(rank)),
      make('th', { scope: 'row' }, make('div', 'who', ...who)),
      ...STATS.map((stat) => make('td', isBest(row, stat) ? 'best' : '', String(row[stat]))),
      make('td', 'points', formatScore(scores[seat])),
    );
  });
  fill(byId('ranks'), rows);

  const screen = byId('results');
  if (!screen.hidden) return;
  screen.className = `split ${winners.length > 1 ? 'shared' : winners.map((seat) => `seat-${seat}`)}`;
  setVisible(byId('poster'), court?.drawPoster(byId('poster-canvas', HTMLCanvasElement)));
  showScreen('results');
  speak(`${title} ${result.reason}`);
}
