/** @import { Tournament } from '../../types/wire' */

import { nameText } from '../contest/ranking.js';
import { counted } from '../format.js';
import { make, seatMark } from '../ui/dom.js';
import { namesOf, podiumOf } from './rounds.js';

/** The seat whose colour and shape each step borrows. */
const STEP_SEATS = [1, 3, 0];

/**
 * The first three. Null if nobody has earned a place.
 * @param {Tournament} tournament
 */
export function podium({ standings, rounds, format }) {
  const placed = podiumOf({ standings, rounds });
  if (!placed.length) return null;
  const names = namesOf(standings);
  const steps = placed.map(({ player, points, wins, byes }, index) =>
    make(
      'li',
      `seat-${STEP_SEATS[index]}`,
      make(
        'div',
        'standing-on',
        seatMark(STEP_SEATS[index]),
        nameText(names.get(player) ?? ''),
        make('small', '', format === 'swiss' ? counted(points, 'point') : wins || !byes ? counted(wins, 'win') : counted(byes, 'bye')),
      ),
      make('b', 'step', String(index + 1)),
    ),
  );
  return make('ol', { className: 'podium', ariaLabel: 'Podium' }, ...steps);
}
