/** @import { RoomView, SeenMatch } from '../../types/client' */
/** @import { GameOver } from '../../types/wire' */
/** @import { Standing } from './standings.js' */

import { drawPoster } from '../draw/floor.js';
import { counted, formatScore, formatTime } from '../format.js';
import { isShared, reasonOf, statsOf, verdict } from '../verdict.js';
import { byId, fill, make, seatMark, setText, setVisible, showScreen, speak } from './dom.js';
import { colourSides } from './side-colours.js';
import { standingsOf } from './standings.js';

/**
 * @param {GameOver} result
 * @param {RoomView} view Its seats may already be those of the next match.
 * @param {SeenMatch | null} ending The match as it ended, if this tab saw that.
 */
export function showResults(result, view, ending) {
  const { welcome, room, people, self } = view;
  const standings = standingsOf(result, people, ending?.ids ?? []);
  const finishers = standings.filter(({ stats }) => stats);
  const names = result.names.map(
    (_, seat) => finishers.find(({ stay }) => stay.seat === seat)?.label ?? null,
  );
  const ownSeat = finishers.find(({ person }) => person === self)?.stay.seat;
  const title = verdict({ ...result, names }, ownSeat);
  const reason = reasonOf(result, welcome.rules);
  setText(byId('verdict'), title);
  setText(byId('reason'), reason);
  const length = formatTime(result.ticks / welcome.physics_hz);
  const occasion = room.contest ?? `match ${room.matches}`;
  setText(byId('series'), `${welcome.rules.name} · ${occasion} · ${length}`);
  const [counts] = statsOf(result)[1];
  setText(byId('goals-heading'), counts === 'misses' ? 'Misses' : 'Goals');
  setVisible(byId('miss-rule'), counts === 'misses' && result.ticks);
  setVisible(byId('watch-replay'), result.ticks);
  byId('watch-replay', HTMLAnchorElement).href = `?replay=${encodeURIComponent(result.id)}`;
  fill(
    byId('ranks'),
    standings.map((standing) => resultRow(standing, result, view)),
  );

  const { winners, id } = result;
  const screen = byId('results');
  if (!screen.hidden && screen.dataset.match === id) return;
  screen.dataset.match = id;
  screen.className = `split ${isShared(result) ? 'shared' : winners.length ? `seat-${winners[0]}` : ''}`;
  colourSides(screen, result);
  setVisible(byId('poster'), ending);
  if (ending) drawPoster(byId('poster-canvas', HTMLCanvasElement), ending);
  showScreen('results');
  speak(`${title} ${reason}`);
}

/** @type {(standing: Standing, result: GameOver, view: RoomView) => HTMLElement} */
function resultRow({ stay, label, person, stats, points }, result, { self, welcome }) {
  /** @type {(ticks?: number) => string} */
  const at = (ticks = 0) => formatTime(ticks / welcome.physics_hz);
  const notes = [
    person === self && 'you',
    stay.bot && 'bot',
    stay.from && `joined at ${at(stay.from)}`,
    stay.left ? `left at ${at(stay.to)}` : stay.from && `earned ${formatScore(stay.points ?? 0)}`,
  ];
  // A narrow screen has no room for the columns, and shows this line instead.
  const inBrief = stats ? statsOf(result).map(([stat, one]) => counted(stats[stat], one, stat)) : [];
  const who = [
    make('bdi', 'name', label),
    make('small', '', notes.filter(Boolean).join(' · ')),
    make('small', 'in-brief', inBrief.join(' · ')),
  ];
  const cells = statsOf(result).map(([stat]) => {
    const value = stats?.[stat];
    const best = stat !== 'misses' && value && result.stats.every((other) => (other?.[stat] ?? 0) <= value);
    return make('td', best ? 'stat best' : 'stat', String(value ?? (stat === 'saves' ? stay.saves : '–')));
  });
  const outcome = !stats ? 'left' : result.winners.includes(stay.seat) ? 'winner' : '';
  return make(
    'tr',
    `seat-${stay.seat} ${outcome}`,
    make('td', 'rank', String(stats?.rank ?? '–')),
    make('th', { scope: 'row' }, make('div', 'who', seatMark(stay.seat), make('div', 'grow', ...who))),
    ...cells,
    make('td', 'points', formatScore(points)),
  );
}
