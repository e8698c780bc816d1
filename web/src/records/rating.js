// A rating as text and as a line. It does not touch the DOM.

/**
 * A provisional rating has a question mark, as in chess.
 * @type {(rating: number, provisional: boolean) => string}
 */
export const formatRating = (rating, provisional) => `${rating}${provisional ? '?' : ''}`;

/** The bounds of a chart are multiples of this, so that a small change does not look like a large one. */
const AXIS_STEP = 50;

/**
 * Where the ratings go in a square of 100 whose top is `high`: the one before the first match, and the one after each.
 * @param {{ before: number, after: number }[]} history The oldest first. Not empty.
 */
export function ratingLine(history) {
  const ratings = [history[0].before, ...history.map(({ after }) => after)];
  const low = (Math.ceil(Math.min(...ratings) / AXIS_STEP) - 1) * AXIS_STEP;
  const high = (Math.floor(Math.max(...ratings) / AXIS_STEP) + 1) * AXIS_STEP;
  const points = ratings.map((rating, index) => [
    (100 * index) / history.length,
    (100 * (high - rating)) / (high - low),
  ]);
  return { low, high, points };
}
