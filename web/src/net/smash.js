// The timing of a swing, and the mark of a ball that one has smashed.

/** @import { BallTraits, RulesSheet } from '../../types/wire' */

/** A smashed ball phases until it is returned or scores, which its traits give as this tick. */
export const SMASHED = 0xffffffff;

/** @param {Partial<BallTraits>} traits */
export const isSmashed = (traits) => traits.phasing_until === SMASHED;

/**
 * Where a seat stands in its swing on this tick, and the share of that phase that has passed.
 * @param {Pick<RulesSheet, 'smash'>} rules
 * @param {number | null | undefined} start The first tick of the seat's newest swing.
 * @param {number} tick May have a fraction.
 * @returns {{ phase: 'ready' | 'swinging' | 'recovering', share: number }}
 */
export function swingAt({ smash }, start, tick) {
  if (!smash || start == null || tick >= start + smash.window + smash.recovery)
    return { phase: 'ready', share: 1 };
  const age = Math.max(0, tick - start);
  if (age < smash.window) return { phase: 'swinging', share: age / smash.window };
  return { phase: 'recovering', share: (age - smash.window) / smash.recovery };
}

/**
 * The longest step that a paddle can take on this tick.
 * @type {(rules: RulesSheet, start: number | null | undefined, tick: number) => number}
 */
export function paddleSpeed(rules, start, tick) {
  const slow = swingAt(rules, start, tick).phase === 'recovering' && rules.smash;
  return slow ? slow.recovery_speed : rules.motion.paddle_speed;
}
