// Ranked play in sentences. It does not touch the DOM.

/** @import { RatingChange, Searching } from '../../types/wire' */

import { counted } from '../format.js';

/**
 * How wide the search has grown, and who else is in it.
 * @param {Searching} search
 */
export function searchLine({ rating, range, waiting }) {
  const others =
    waiting > 1 ? `${counted(waiting - 1, 'other is', 'others are')} waiting` : 'Nobody else is waiting yet';
  return `Looking for ratings from ${Math.max(0, rating - range)} to ${rating + range}. ${others}.`;
}

/**
 * Why a rating has moved as it has, if that needs saying.
 * @param {RatingChange} change
 */
export function changeNote({ provisional, repeat }) {
  if (repeat) return 'An opponent did not count, as the winner has beaten the loser too often this week.';
  return provisional ? 'Your rating is provisional, and moves fast until you have played more.' : '';
}
