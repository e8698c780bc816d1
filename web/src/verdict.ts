// A finished match in words. It does not touch the DOM.

import type { GameOver } from '../types/wire';
import { type Sided, isRace, sideOf } from './sides.js';
import { formatScore, isolated, listed } from './format.js';

/** Whether more than one side has won. */
export const isShared = (result: GameOver) =>
  result.winners.some((seat) => !sideOf(result, result.winners[0]).includes(seat));

/** Whether there was neither an opponent nor a team goal. Someone who forfeits is an opponent. */
function isUnopposed(result: GameOver) {
  const { won, cause, participants = [] } = result;
  if (won != null || cause === 'forfeit' || !participants.length) return false;
  const side = sideOf(result, participants[0].seat);
  return participants.every(({ seat }) => side.includes(seat));
}

/** Who won, as the player in `ownSeat` would put it. With nobody to beat, it gives the score. */
export function verdict(result: GameOver, ownSeat?: number | null): string {
  const { won, winners, names, scores, cause } = result;
  const who = (seats: number[]) =>
    listed([
      ...seats.filter((seat) => seat === ownSeat).map(() => 'You'),
      ...seats.filter((seat) => seat !== ownSeat).map((seat) => isolated(names[seat] ?? '')),
    ]);
  if (result.run) return won ? 'Run complete!' : `Out on board ${result.run.depth + 1}`;
  if (won != null) return won ? 'The team wins!' : 'The team loses';
  const finishers = names.flatMap((name, seat) => (name == null ? [] : seat));
  if (finishers.length && isUnopposed(result))
    return `${who(finishers)} scored ${formatScore(scores[finishers[0]])}`;
  if (!winners.length) return 'Nobody wins';
  if (isShared(result)) return 'It’s a tie';
  const isOwn = winners.some((seat) => seat === ownSeat);
  const ending = cause === 'forfeit' ? ' by forfeit' : isOwn ? '!' : '';
  return `${who(winners)} ${isOwn || winners.length > 1 ? 'win' : 'wins'}${ending}`;
}

/** Why the match ended. A race names its target. */
export function reasonOf({ cause, reason, ticks }: GameOver, rules: Sided & { targets: string[] }): string {
  if (cause === 'forfeit' && !ticks) return 'No play took place, as a side was missing.';
  return cause === 'targets_met' && isRace(rules) ? `Target met: ${rules.targets[0]}` : reason;
}

/**
 * The figures to show for each seat, with their nouns. Between two sides every miss is the other's goal, but only
 * some are in a seat's `goals`. So there it is the misses that add up to the score.
 */
export const statsOf = ({ sides }: Sided): [stat: 'saves' | 'goals' | 'misses' | 'bricks', one: string][] => [
  ['saves', 'save'],
  sides?.length === 2 ? ['misses', 'miss'] : ['goals', 'goal'],
  ['bricks', 'brick'],
];
