/** @import { Tournament } from '../../types/wire' */

import { nameText } from '../contest/ranking.js';
import { counted } from '../format.js';
import { make, seatMark } from '../ui/dom.js';
import { namesOf } from './rounds.js';

/** The seat whose colour and shape each step borrows. */
const STEP_SEATS = [1, 3, 0];

/**
 * The first three. Null if the tournament was ended before any match had a result.
 * @param {Tournament} tournament
 */
export function podium({ standings, rounds, format }) {
  if (!rounds[0]?.matches.some(({ finished }) => finished)) return null;
  const names = namesOf(standings);
  const placed = standings.filter(({ status }) => status !== 'removed').slice(0, STEP_SEATS.length);
  const steps = placed.map(({ player, points, wins }, index) =>
    make(
      'li',
      `seat-${STEP_SEATS[index]}`,
      make(
        'div',
        'standing-on',
        seatMark(STEP_SEATS[index]),
        nameText(names.get(player) ?? ''),
        make('small', '', format === 'swiss' ? counted(points, 'point') : counted(wins, 'win')),
      ),
      make('b', 'step', String(index + 1)),
    ),
  );
  return make('ol', { className: 'podium', ariaLabel: 'Podium' }, ...steps);
}
