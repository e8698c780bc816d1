// Matches, places and ratings, arranged and worded for showing. It does not touch the DOM.

import type { BestScoreTable, LineUp, MatchRecord, ModeTotals, Opponent } from '../../types/wire';
import { counted, dotted, formatScore, formatTime, isolated, listed, ordinal } from '../format.js';

const CONTEST_NAMES: Record<string, string> = {
  tournament: 'Tournament',
  ranked: 'Ranked',
  daily: 'Daily board',
  challenge: 'Challenge',
};

/** What it was played for. Empty for an ordinary match. */
export function occasionOf({ contest, tournament }: MatchRecord) {
  if (!tournament) return CONTEST_NAMES[contest ?? ''] ?? '';
  return `${isolated(tournament.name || 'Tournament')}, round ${tournament.round}`;
}

/** How the play went. `score` is that of the match's summary. */
export function factsOf({ ticks, seconds, tournament }: MatchRecord, score: string) {
  const absent = tournament?.absent.length ? `${listed(tournament.absent.map(isolated))} did not come` : '';
  return [...(ticks ? [score, formatTime(seconds)] : ['not played']), absent].filter(Boolean);
}

/** What an organiser has made of the player's result. Empty if it stands as played. */
export function correctionOf({ tournament }: MatchRecord) {
  if (!tournament?.corrected) return '';
  return `Corrected: you ${tournament.place == null ? 'forfeit' : `came ${ordinal(tournament.place)}`}`;
}

/** Whom a score was made against, such as "against Bo and 2 hard bots". Empty if that is not known. */
export function describeOpponents(others: Opponent[] = [], team: boolean) {
  const people = others.filter(({ bot }) => !bot).map(({ name }) => isolated(name));
  const kinds = ['hard', 'normal', 'easy'].flatMap((strength) =>
    others.filter(({ bot }) => bot === strength).map(({ level }) => (level ? `level-${level}` : strength)),
  );
  const bots = [...new Set(kinds)].map((kind) =>
    counted(kinds.filter((each) => each === kind).length, `${kind} bot`),
  );
  const all = listed([...people, ...bots]);
  return all && `${team ? 'with' : 'against'} ${all}`;
}

const NAMED_LEVELS: Record<number, string> = { 8: ' (easy)', 13: ' (normal)', 18: ' (hard)' };

/** Such as "1 person and 2 level-5 bots". Empty for nobody. */
export function describeLineUp({ people, bots, level }: LineUp) {
  return listed([
    ...(people ? [counted(people, 'person', 'people')] : []),
    ...(level ? [counted(bots, `level-${level} bot`) + (NAMED_LEVELS[level] ?? '')] : []),
  ]);
}

/** What a table's scores have in common. */
export function describeTable({ id, current, line_up }: BestScoreTable, team: boolean) {
  if (id === 'earlier') return 'Earlier scores, against anyone';
  const others = line_up && describeLineUp(line_up);
  const company = !line_up ? 'Mixed line-ups' : others ? `${team ? 'With' : 'Against'} ${others}` : 'Alone';
  return dotted(!current && 'Old rules', company);
}

/** What goes with a player's best score in a mode. */
export function describeBest({ best_line_up, earlier_best }: ModeTotals) {
  return dotted(
    best_line_up && `Best made with ${describeLineUp(best_line_up) || 'nobody else'} in play`,
    earlier_best != null && `Best by earlier rules: ${formatScore(earlier_best)}`,
  );
}

const LAST_PLACE = 4;

/** How a match went for one player: in a word, in a letter, and as a place. */
export function outcomeOf(rank: number | null | undefined, won: boolean) {
  if (won) return { outcome: 'Won', symbol: 'W', place: 1 };
  if (rank == null) return { outcome: 'Left', symbol: '–', place: LAST_PLACE };
  // A team that loses shares the first rank.
  if (rank === 1) return { outcome: 'Lost', symbol: 'L', place: LAST_PLACE };
  return { outcome: ordinal(rank), symbol: String(rank), place: rank };
}

export const sum = (totals: ModeTotals[], field: 'matches' | 'wins' | 'saves' | 'misses') =>
  totals.reduce((total, each) => total + each[field], 0);

/** A provisional rating has a question mark, as in chess. */
export const formatRating = (rating: number, provisional: boolean): string =>
  `${rating}${provisional ? '?' : ''}`;

/** The bounds of a chart are multiples of this, so that a small change does not look like a large one. */
const AXIS_STEP = 50;

/**
 * Where the ratings go in a square of 100 whose top is `high`: the one before the first match, and the one after each.
 * @param history The oldest first. Not empty.
 */
export function ratingLine(history: { before: number; after: number }[]) {
  const ratings = [history[0].before, ...history.map(({ after }) => after)];
  const low = (Math.ceil(Math.min(...ratings) / AXIS_STEP) - 1) * AXIS_STEP;
  const high = (Math.floor(Math.max(...ratings) / AXIS_STEP) + 1) * AXIS_STEP;
  const points = ratings.map((rating, index) => [
    (100 * index) / history.length,
    (100 * (high - rating)) / (high - low),
  ]);
  return { low, high, points };
}
