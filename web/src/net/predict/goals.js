// What a ball that strikes a wall costs.

/** @import { MatchSetup } from '../../../types/client' */
/** @import { Ball, Player, Surface } from '../../../types/wire' */

import { areAllies } from '../../sides.js';
import { isSmashed } from '../smash.js';

/** @type {(ball: Ball, seat: number) => number} */
const alongWall = ({ course }, seat) => (seat % 2 ? course.x : course.y);

/** @type {(setup: MatchSetup, ball: Ball, seat: number, player: Player | null) => Surface} */
export function wallSurface({ arena: { size, corner = 0 }, rules }, ball, seat, player) {
  const along = alongWall(ball, seat);
  const harmless =
    (ball.traits.phasing_until != null && !isSmashed(ball.traits)) || areAllies(rules, seat, ball.owner);
  if (!player || player.standing.out || harmless || along < corner || along > size - corner) return 'wall';
  return player.standing.shield ? 'shield' : 'goal';
}

/**
 * Whether a paddle could have come to this ball, from where it was so many ticks ago.
 * @type {(setup: MatchSetup, ball: Ball, seat: number, then: Player, ticks: number) => boolean}
 */
export function couldReach({ rules }, ball, seat, { paddle, standing }, ticks) {
  const reach = rules.motion.paddle_speed * ticks + standing.length / 2 + ball.traits.radius;
  return Math.abs(alongWall(ball, seat) - paddle.position) < reach;
}
