// A search and a change of rating, in words. It does not touch the DOM.

import type { RatingChange, Searching } from '../../types/wire';
import { counted, formatTime } from '../format.js';

export function searchLine({ rating, range, waiting, held_ms }: Searching) {
  if (held_ms)
    return `You or someone on your network missed or left a match, so your search is limited for another ${formatTime(Math.ceil(held_ms / 1000))}.`;
  const others =
    waiting > 1 ? `${counted(waiting - 1, 'other is', 'others are')} waiting` : 'Nobody else is waiting yet';
  return `Looking for ratings from ${Math.max(0, rating - range)} to ${rating + range}. ${others}.`;
}

/** Why a match moved a rating less than the player may expect, or more. */
export function changeLine({ provisional, repeat, walkover, shared_address }: RatingChange) {
  if (walkover) return 'An opponent did not count, as they left before they had played.';
  if (repeat) return 'An opponent did not count, as one side has won too often this week.';
  if (shared_address)
    return provisional
      ? 'Several players share a network, so an opponent did not count towards a place on the leaderboard.'
      : 'Several players share a network, so an opponent did not count.';
  return provisional ? 'Your rating is provisional, and moves fast until you have played more.' : '';
}
