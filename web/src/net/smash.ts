// The timing of a swing, and the mark of a ball that one has smashed.

import type { BallTraits, RulesSheet } from '../../types/wire';

/** A smashed ball phases until it is returned or scores, which its traits give as this tick. */
export const SMASHED = 0xffffffff;

export const isSmashed = (traits: Partial<BallTraits>) => traits.phasing_until === SMASHED;

/**
 * Where a seat stands in its swing on this tick, and the share of that phase that has passed.
 * @param start The first tick of the seat's newest swing.
 * @param tick May have a fraction.
 */
export function swingAt(
  { smash }: Pick<RulesSheet, 'smash'>,
  start: number | null | undefined,
  tick: number,
): { phase: 'ready' | 'swinging' | 'recovering'; share: number } {
  if (!smash || start == null || tick >= start + smash.window + smash.recovery)
    return { phase: 'ready', share: 1 };
  const age = Math.max(0, tick - start);
  if (age < smash.window) return { phase: 'swinging', share: age / smash.window };
  return { phase: 'recovering', share: (age - smash.window) / smash.recovery };
}

/** The longest step that a paddle can take on this tick. */
export function paddleSpeed(rules: RulesSheet, start: number | null | undefined, tick: number): number {
  const slow = swingAt(rules, start, tick).phase === 'recovering' && rules.smash;
  return slow ? slow.recovery_speed : rules.motion.paddle_speed;
}
