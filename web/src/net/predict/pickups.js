/** @import { MatchSetup } from '../../../types/client' */
/** @import { Pickup, Player } from '../../../types/wire' */

import { inSeatSpace, overlaps } from './geometry.js';
import { paddleRect } from './paddle.js';

/**
 * What becomes of a pickup where it is now. Null while it travels on.
 * @type {(setup: MatchSetup, pickup: Pickup, player: Player | null) => 'caught' | 'lost' | null}
 */
export function pickupFate({ arena, rules }, { seat, course }, player) {
  if (!player || player.standing.out) return 'lost';
  const disc = inSeatSpace({ ...course, radius: rules.pickup_radius ?? 0 }, seat, arena.size);
  if (overlaps(paddleRect(arena, seat, player), disc, disc.radius)) return 'caught';
  return disc.y <= 0 ? 'lost' : null;
}
