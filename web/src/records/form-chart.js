/** @import { RecentMatch } from '../../types/wire' */

import { ago, counted, ordinal } from '../format.js';
import { modeTitle } from '../mode-titles.js';
import { make } from '../ui/dom.js';

const LAST_PLACE = 4;

/**
 * A bar for each recent match, the oldest first. A better place is a taller bar. Points would not do, since
 * modes score on different scales.
 * @param {RecentMatch[]} recent The newest first.
 */
export function formChart(recent) {
  const wins = recent.filter(({ won }) => won).length;
  const summary =
    recent.length === 1
      ? `${wins ? 'Won' : 'Did not win'} the last match`
      : `Won ${wins} of the last ${recent.length}`;
  return make(
    'figure',
    { id: 'form' },
    make('ol', '', ...recent.map(bar).reverse()),
    make('figcaption', '', make('b', '', summary), make('small', '', 'newest on the right')),
  );
}

/** @param {RecentMatch} match */
function bar({ mode, ended_at_ms, points, rank, won }) {
  const { outcome, symbol, place } = outcomeOf(rank, won);
  const title = `${outcome}: ${modeTitle(mode)}, ${counted(points, 'point')}, ${ago(Date.now() - ended_at_ms)}`;
  const label = make('b', { ariaHidden: 'true' }, symbol);
  const item = make('li', { className: won ? 'won' : '', title, ariaLabel: title }, label);
  item.style.setProperty('--place', String(place));
  return item;
}

/** @type {(rank: number | null | undefined, won: boolean) => { outcome: string, symbol: string, place: number }} */
function outcomeOf(rank, won) {
  if (won) return { outcome: 'Won', symbol: 'W', place: 1 };
  if (rank == null) return { outcome: 'Left', symbol: '–', place: LAST_PLACE };
  // A team that loses shares the first rank.
  if (rank === 1) return { outcome: 'Lost', symbol: 'L', place: LAST_PLACE };
  return { outcome: ordinal(rank), symbol: String(rank), place: rank };
}
