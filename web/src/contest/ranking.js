/** @import { Child } from '../ui/dom.js' */

import { make } from '../ui/dom.js';

/**
 * @typedef {object} RankingRow
 * @property {number | null} [rank] None for someone who is listed but not ranked.
 * @property {Child} who
 * @property {string} [note] Goes under the name.
 * @property {string} [value] What the list is ordered by.
 * @property {boolean} [own] The viewer's own row.
 * @property {boolean} [out] They take no further part.
 * @property {Child} [action]
 */

/** @param {string} name */
export const nameText = (name) => make('bdi', 'name', name);

/**
 * People in order of rank: a tournament's standings, a leaderboard or a day's table.
 * @param {RankingRow[]} rows
 * @param {string} empty What to say if there are none.
 */
export function ranking(rows, empty) {
  return rows.length ? make('ol', 'ranking', ...rows.map(rankingRow)) : make('p', 'none', empty);
}

/** @param {RankingRow} row */
function rankingRow({ rank, who, note, value, own, out, action }) {
  const row = make(
    'li',
    { ariaCurrent: own ? 'true' : null },
    make('b', rank === 1 ? 'place first' : 'place', String(rank ?? '–')),
    make('div', 'entrant', who, !!note && make('small', '', note)),
    value != null && make('b', 'value', value),
    action,
  );
  row.classList.toggle('out', !!out);
  return row;
}
