// A tournament's state in words. It does not touch the DOM.

/** @import { Round, StandingsRow, TournamentNews } from '../../types/wire' */

import { counted, formatScore, formatTime } from '../format.js';
import { modeTitle } from '../mode-titles.js';

/** @typedef {Omit<TournamentNews, 'leaders' | 'playing' | 'you'>} Summary What the news and the full state share. */

const LAST_ROUNDS = ['Final', 'Semi-finals', 'Quarter-finals'];
const STATUS_NOTES = { active: '', withdrawn: 'sitting out', removed: 'removed', eliminated: 'out' };

/** @param {{ name?: string | null, mode: string }} tournament */
export const titleOf = ({ name, mode }) =>
  name || `${modeTitle(mode).replace(/^./u, (first) => first.toUpperCase())} tournament`;

/** @param {Summary} summary */
export function formatLine({ format, mode, planned_rounds }) {
  const isSwiss = format === 'swiss';
  const length = isSwiss && planned_rounds && counted(planned_rounds, 'round');
  return [isSwiss ? 'Swiss' : 'Knockout', modeTitle(mode), length].filter(Boolean).join(' · ');
}

/**
 * A knockout's round keeps the name that it was paired under, though no-shows may shorten the rest.
 * @param {Pick<Summary, 'format' | 'planned_rounds'> & { rounds?: Round[] }} summary
 * @param {number} round From 1.
 */
export function roundName({ format, planned_rounds, rounds }, round) {
  const toFollow = rounds?.[round - 1]?.rounds_to_follow ?? (planned_rounds ?? 0) - round;
  return (format === 'knockout' && LAST_ROUNDS[toFollow]) || `Round ${round}`;
}

/**
 * Where the tournament stands, such as "Round 2 of 4".
 * @param {Summary} summary
 */
export function stageLine(summary) {
  const { phase, format, round, planned_rounds } = summary;
  if (phase !== 'running') return phase === 'entry' ? 'Open for entries' : 'Finished';
  return format === 'swiss' ? `Round ${round} of ${planned_rounds}` : roundName(summary, round);
}

/**
 * What it is waiting for.
 * @param {Summary & { playing: number }} news
 * @param {number} ageMs The time since that news came.
 */
export function progressLine(news, ageMs) {
  const { phase, entrants, playing, held, round, next_round_in_ms } = news;
  if (phase === 'entry') return `${counted(entrants, 'entrant')} so far`;
  if (phase === 'finished') return counted(entrants, 'entrant');
  if (next_round_in_ms == null)
    return `${counted(playing, 'result')} to come${held ? '. The next round is on hold' : ''}`;
  const left = formatTime(Math.max(0, Math.ceil((next_round_in_ms - ageMs) / 1000)));
  const next = roundName(news, round + 1);
  return held ? `${next} on hold, for ${left} at most` : `${next} in ${left}`;
}

/**
 * Whether a newcomer may still be let in.
 * @param {Summary} summary
 */
export function isOpen({ phase, format, round, planned_rounds }) {
  return phase === 'entry' || (phase === 'running' && format === 'swiss' && round < (planned_rounds ?? 0));
}

/**
 * The small print beside a name in the standings.
 * @type {(row: StandingsRow, summary: Summary) => string}
 */
export function standingNote({ status, played, wins, byes, buchholz, score }, { phase, format }) {
  if (phase === 'entry') return '';
  const notes = [
    phase === 'finished' && status !== 'removed' ? '' : STATUS_NOTES[status],
    phase === 'finished' && !played ? 'never played' : counted(wins, 'win'),
    byes && counted(byes, 'bye'),
    format === 'swiss' && `opponents’ points ${buchholz}`,
    `score ${formatScore(score)}`,
  ];
  // A line may break between notes, but not within one.
  return notes.flatMap((note) => (note ? note.replaceAll(' ', '\u00a0') : [])).join(' · ');
}

/**
 * How points are won, and how ties are broken.
 * @param {Summary} summary
 */
export function rulesLine({ format, table_size }) {
  if (format === 'knockout')
    return `${table_size === 2 ? 'The winner' : 'The better half'} of each table goes on. A point is a round come through. Ties go by the place in the last match, then the total score, then a lot.`;
  const points =
    table_size === 2
      ? 'A win or a bye is 1 point, and a tie half.'
      : `A full table pays a point for each person that you beat, and a bye ${table_size - 1}.`;
  return `${points} Ties go by the opponents’ points (Buchholz), then the total score, then a lot.`;
}
