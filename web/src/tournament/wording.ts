// A tournament's state in words, and what it means for one entrant. It does not touch the DOM.

import type { OwnEntry, Round, StandingsRow, TournamentNews } from '../../types/wire';
import { counted, dotted, formatScore, formatTime, ordinal } from '../format.js';

/** What the news and the full state share. */
export type Summary = Omit<TournamentNews, 'leaders' | 'playing' | 'you'>;

const LAST_ROUNDS = ['Final', 'Semi-finals', 'Quarter-finals'];
const STATUS_NOTES = { active: '', withdrawn: 'sitting out', removed: 'removed', eliminated: 'out' };

export const NO_WINNER = 'Nobody won this tournament';

export const titleOf = (name: string | null | undefined, modeTitle: string) =>
  name || `${modeTitle.replace(/^./u, (first) => first.toUpperCase())} tournament`;

export function formatLine({ format, planned_rounds }: Summary, modeTitle: string) {
  const isSwiss = format === 'swiss';
  const length = isSwiss && planned_rounds && counted(planned_rounds, 'round');
  return dotted(isSwiss ? 'Swiss' : 'Knockout', modeTitle, length);
}

/**
 * A knockout's round keeps the name that it was paired under, though no-shows may shorten the rest.
 * @param round From 1.
 */
export function roundName(
  { format, planned_rounds, rounds }: Pick<Summary, 'format' | 'planned_rounds'> & { rounds?: Round[] },
  round: number,
) {
  const toFollow = rounds?.[round - 1]?.rounds_to_follow ?? (planned_rounds ?? 0) - round;
  return (format === 'knockout' && LAST_ROUNDS[toFollow]) || `Round ${round}`;
}

/** Where the tournament stands, such as "Round 2 of 4". */
export function stageLine(summary: Summary) {
  const { phase, format, round, planned_rounds } = summary;
  if (phase !== 'running') return phase === 'entry' ? 'Open for entries' : 'Finished';
  return format === 'swiss' ? `Round ${round} of ${planned_rounds}` : roundName(summary, round);
}

/**
 * What it is waiting for.
 * @param ageMs The time since that news came.
 */
export function progressLine(news: Summary & { playing: number }, ageMs: number) {
  const { phase, entrants, playing, held, round, next_round_in_ms } = news;
  if (phase === 'entry') return `${counted(entrants, 'entrant')} so far`;
  if (phase === 'finished') return counted(entrants, 'entrant');
  if (next_round_in_ms == null)
    return `${counted(playing, 'result')} to come${held ? '. The next round is on hold' : ''}`;
  const left = formatTime(Math.max(0, Math.ceil((next_round_in_ms - ageMs) / 1000)));
  const next = roundName(news, round + 1);
  return held ? `${next} on hold, for ${left} at most` : `${next} in ${left}`;
}

/** Whether a newcomer may still be let in. */
export function isOpen({ phase, format, round, planned_rounds }: Summary) {
  return phase === 'entry' || (phase === 'running' && format === 'swiss' && round < (planned_rounds ?? 0));
}

/** The small print beside a name in the standings. */
export function standingNote(
  { status, played, wins, byes, buchholz, score }: StandingsRow,
  { phase, format }: Summary,
): string {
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

/** How points are won, and how ties are broken. */
export function rulesLine({ format, table_size }: Summary) {
  if (format === 'knockout')
    return `${table_size === 2 ? 'The winner' : 'The better half'} of each table goes on. A point is a round come through. Ties go by the place in the last match, then the total score, then a lot.`;
  const points =
    table_size === 2
      ? 'A win or a bye is 1 point, and a tie half.'
      : `A full table pays a point for each person that you beat, and a bye ${table_size - 1}.`;
  return `${points} Ties go by the opponents’ points (Buchholz), then the total score, then a lot.`;
}

const STAY = 'Keep this page open. It takes you to each match, and brings you back.';
const SITTING_OUT = 'You withdrew, or missed two matches in a row. You get no more until you come back.';

/** A headline, and what to do now. */
export function ownStatus(
  { phase, format, entrants }: Summary,
  { standing, bye, table }: OwnEntry,
): [string, string] {
  const { status, rank, podium, player, played } = standing;
  if (status === 'removed') return ['You were removed', 'You were taken out of this tournament.'];
  if (podium === 1) return ['You won the tournament!', ''];
  if (phase === 'finished' && !played) return ['You played no match', ''];
  if (phase === 'finished' && rank === 1) return [NO_WINNER, 'You came furthest, but forfeited or withdrew.'];
  if (phase === 'finished') return [`You finished ${ordinal(rank)} of ${entrants}`, ''];
  if (phase === 'entry') return ['You are in', `The organiser will start the tournament. ${STAY}`];
  if (status === 'eliminated') return ['You are out', 'You can follow the rest of the tournament here.'];
  if (status === 'withdrawn') return ['You are sitting out', SITTING_OUT];
  if (bye) return ['You have a bye', `You get through this round without playing. ${STAY}`];
  if (!table) return ['You play from the next round', STAY];
  if (!table.finished) return ['You have a match in this round', STAY];
  const own = table.results.find((result) => result.player === player);
  if (own?.place == null) return ['You forfeited this round', `You missed the match, or most of it. ${STAY}`];
  if (format === 'knockout') return ['You are through', STAY];
  const isShared = table.results.some((result) => result !== own && result.place === own.place);
  if (own.place > 1)
    return [table.results.length > 2 ? `You came ${ordinal(own.place)}` : 'You lost this round', STAY];
  return [isShared ? 'You shared first place' : 'You won this round', STAY];
}

/**
 * Whether a match that began in `round` has been overtaken: the organiser has decided its table, or ended the
 * tournament. A table that has a match's id ended by being played, and the room is about to say so.
 */
export function isCalledOff({ you, phase, round: newest }: TournamentNews, round: number): boolean {
  const table = you?.table;
  if (!table || newest !== round) return true;
  return !table.id && (table.finished || phase === 'finished');
}
