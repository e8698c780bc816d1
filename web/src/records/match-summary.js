// A match in a list, in words. It does not touch the DOM.

/** @import { MatchRecord } from '../../types/wire' */

import { formatScore, formatTime, isolated, listed, ordinal } from '../format.js';
import { scoreLine } from '../sides.js';

/** @type {Record<string, string>} */
const CONTEST_NAMES = { tournament: 'Tournament', ranked: 'Ranked', daily: 'Daily board' };

/**
 * What it was played for. Empty for an ordinary match.
 * @param {MatchRecord} match
 */
export function occasionOf({ contest, tournament }) {
  if (!tournament) return CONTEST_NAMES[contest ?? ''] ?? '';
  return `${isolated(tournament.name || 'Tournament')}, round ${tournament.round}`;
}

/**
 * How the play went.
 * @param {MatchRecord} match
 */
export function factsOf(match) {
  const { ticks, won, scores, names, seconds, tournament } = match;
  const absent = tournament?.absent.length ? `${listed(tournament.absent.map(isolated))} did not come` : '';
  const teamScore = won == null ? '' : `${formatScore(scores[names.findIndex(Boolean)] ?? 0)} points`;
  const facts = ticks ? [teamScore, scoreLine(match), formatTime(seconds)] : ['not played'];
  return [...facts, absent].filter(Boolean);
}

/**
 * What an organiser has made of the player's result. Empty if it stands as played.
 * @param {MatchRecord} match
 */
export function correctionOf({ tournament }) {
  if (!tournament?.corrected) return '';
  return `Corrected: you ${tournament.place == null ? 'forfeit' : `came ${ordinal(tournament.place)}`}`;
}
