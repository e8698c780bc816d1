// The geometry of a line chart.

/** @typedef {{ at: number, value: number | null }} Point A null value is a gap in the line. */

/** The chart is drawn in a square of this side, and stretched. */
export const PLOT_SIZE = 1000;

/**
 * The top of the scale: the least round number that holds every value, and no less than `least`.
 * @type {(points: Point[], least: number) => number}
 */
export function scaleTop(points, least) {
  const highest = Math.max(least, ...points.map(({ value }) => value ?? 0));
  const power = 10 ** Math.floor(Math.log10(highest));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= highest) ?? 10);
}

/**
 * SVG paths of the line, and of the area under it.
 * @param {Point[]} points In order of time.
 * @param {{ from: number, to: number, top: number }} scale
 */
export function plotPaths(points, { from, to, top }) {
  /** @type {number[][][]} */
  const runs = [[]];
  for (const { at, value } of points) {
    if (value == null) runs.push([]);
    else
      runs.at(-1)?.push([(at - from) / (to - from), 1 - value / top].map((it) => Math.round(it * PLOT_SIZE)));
  }
  const drawn = runs.filter(({ length }) => length);
  return {
    // The step of nothing gives a lone point its round cap.
    line: drawn.map((run) => `M${run.join('L')}h0`).join(''),
    area: drawn.map((run) => `M${run[0][0]},${PLOT_SIZE}L${run.join('L')}V${PLOT_SIZE}`).join(''),
  };
}
