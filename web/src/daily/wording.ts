// The daily board's dates and outcomes in words. It does not touch the DOM.

import type { Daily } from '../../types/wire';
import { counted } from '../format.js';

const DAY_MS = 86_400_000;

/** Days are UTC's, and are written as `2026-12-26`. */
export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

export const dayName = (day: string) =>
  new Date(day).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });

/** @param ms Until the day ends. */
export function nextBoardLine(ms: number) {
  const minutes = Math.max(1, Math.ceil(ms / 60_000));
  const hours = Math.floor(minutes / 60);
  return `A new board in ${hours ? `${hours} h ` : ''}${minutes % 60} min`;
}

export function streakLine({ streak, you }: Daily) {
  if (you)
    return streak > 1
      ? `${streak} days in a row. Come back tomorrow for one more.`
      : 'Come back tomorrow to make it a streak.';
  return streak ? `Play today to keep your streak of ${counted(streak, 'day')}.` : '';
}

/** What became of an attempt that has ended. */
export function attemptLine({ you }: Daily, matchId: string): string {
  if (!you) return 'That attempt did not count, as it never began. You can try again.';
  return you.id === matchId
    ? 'That is your score for the day.'
    : 'That was practice. Your first attempt stands.';
}
