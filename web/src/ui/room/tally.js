/** @import { RoomView } from '../../../types/client' */

import { counted, formatScore } from '../../format.js';
import { allOf, fill, make, setVisible } from '../dom.js';

/**
 * Fills each copy of the evening's table. People who are level on wins and points share a place.
 * @param {RoomView} view
 */
export function showTally({ tally, self }) {
  const row = (/** @type {RoomView['tally'][number]} */ { id, label, wins, matches, points }) => {
    const place = tally.findIndex((other) => other.wins === wins && other.points === points) + 1;
    return make(
      'li',
      id == null ? 'gone' : id === self?.id ? 'own' : '',
      make('b', 'place', String(place)),
      make('bdi', 'name', label),
      make(
        'span',
        'totals',
        make('b', 'wins', counted(wins, 'win')),
        make('small', 'played', `${matches} played`),
        make('small', 'earned', `${formatScore(points)} pts`),
      ),
    );
  };
  for (const list of allOf('.tally')) {
    fill(list, tally.map(row));
    if (list.parentElement) setVisible(list.parentElement, tally.length);
  }
}
