// The part of a match that a keyframe gives beside its snapshot: pickups, serves, swings and sudden death.

/** @import { Extras, Update } from '../../types/wire' */

/**
 * A copy that may be advanced and updated. A keyframe without extras has none of these things.
 * @param {Extras | null} [extras]
 * @returns {Extras}
 */
export function copyExtras(extras) {
  if (!extras) return { pickups: [], serves: [], swings: [null, null, null, null], sudden_death: false };
  const pickups = extras.pickups.map((pickup) => ({ ...pickup, course: { ...pickup.course } }));
  return { ...extras, pickups, swings: [...extras.swings] };
}

/**
 * @param {Extras} extras
 * @param {number} ticks May have a fraction.
 */
export function advanceExtras({ pickups }, ticks) {
  for (const { course } of pickups) {
    course.x += course.vx * ticks;
    course.y += course.vy * ticks;
  }
}

/**
 * @param {Extras} extras
 * @param {Update} update
 * @param {number} age How many ticks the extras are past the update.
 */
export function updateExtras(extras, update, age) {
  switch (update.type) {
    case 'pickup': {
      const { id, kind, seat, x, y, vx, vy } = update;
      extras.pickups.push({ id, kind, seat, course: { x: x + vx * age, y: y + vy * age, vx, vy } });
      break;
    }
    case 'pickup_end':
      extras.pickups = extras.pickups.filter(({ id }) => id !== update.id);
      break;
    case 'serve': {
      const { id, at, vx, vy } = update;
      extras.serves = [...extras.serves, { id, at, vx, vy }];
      break;
    }
    case 'ball':
    case 'remove':
      extras.serves = extras.serves.filter(({ id }) => id !== update.id);
      break;
    case 'swing':
      // A command is stamped with the tick before the one that it applies to.
      extras.swings[update.seat] = update.tick + 1;
      break;
    case 'leave':
      extras.swings[update.seat] = null;
      break;
    case 'sudden_death':
      extras.sudden_death = true;
      break;
  }
}
