// A level's map as the square of cells that can be painted. It does not touch the DOM.

/** @import { Cell, ModeFile, Schema } from '../../types/editor' */

import { valueAt } from './paths.js';

export const EMPTY = '.';

/** @typedef {'none' | 'mirror' | 'four' | 'eight'} Symmetry */
/** @typedef {ReturnType<typeof measure>} Measures */

/**
 * The sizes that a file gives its arena. `side` is that of the square that leaves a ball room to pass a paddle.
 * A value out of range counts as the nearest one in range, so a draft with faults can still be drawn.
 * @param {Schema} schema
 * @param {ModeFile} file
 */
export function measure(schema, file) {
  /** @type {(table: string, key: string) => number} */
  const setting = (table, key) => {
    const {
      minimum,
      maximum,
      default: usual = 0,
    } = valueAt(schema, ['properties', table, 'properties', key]);
    const written = valueAt(file, [table, key]);
    return typeof written === 'number' ? Math.min(maximum, Math.max(minimum, written)) : usual;
  };
  const [cells, cell] = [Math.round(setting('arena', 'cells')), setting('arena', 'cell_size')];
  const depth = setting('paddle', 'depth');
  const clearance = Math.floor((depth + 2 * setting('balls', 'radius_cap')) / cell) + 1;
  const margin = Math.min(clearance, Math.floor((cells - 1) / 2));
  const corner = setting('arena', 'corner');
  return {
    arena: { cells, cell, size: cells * cell, unit: 1, paddle_depth: depth, corner },
    paddleLength: setting('paddle', 'length'),
    margin,
    side: cells - 2 * margin,
  };
}

/**
 * Where a map's first cell lies in the square. The game centres a map, and rounds towards the top left.
 * @type {(map: string[], side: number) => Cell}
 */
export function originOf(map, side) {
  return [Math.floor((side - [...(map[0] ?? '')].length) / 2), Math.floor((side - map.length) / 2)];
}

/** @type {(map: string[], side: number) => boolean} */
export const fits = (map, side) => originOf(map, side).every((offset) => offset >= 0);

/**
 * The square's symbols, by row. What lies outside it is left out.
 * @type {(map: string[], side: number) => string[][]}
 */
export function gridOf(map, side) {
  const [left, top] = originOf(map, side);
  const rows = map.map((row) => [...row]);
  return Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => rows[y - top]?.[x - left] ?? EMPTY),
  );
}

/** @param {string[][]} grid */
export const mapOf = (grid) => grid.map((row) => row.join(''));

/**
 * A cell and its images across the upright middle line, then the level one, and then the diagonals.
 * @type {(cell: Cell, side: number, symmetry: Symmetry) => Cell[]}
 */
export function imagesOf([x, y], side, symmetry) {
  const last = side - 1;
  /** @type {Cell[]} */
  const four = [
    [x, y],
    [last - x, y],
    [x, last - y],
    [last - x, last - y],
  ];
  const turned = four.map(([across, down]) => /** @type {Cell} */ ([down, across]));
  return [...four, ...turned].slice(0, { none: 1, mirror: 2, four: 4, eight: 8 }[symmetry]);
}

/**
 * The cells of a straight line, with both ends, so that a quick drag leaves no gaps.
 * @type {(from: Cell, to: Cell) => Cell[]}
 */
export function lineBetween([fromX, fromY], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = steps ? step / steps : 0;
    return [Math.round(fromX + (toX - fromX) * share), Math.round(fromY + (toY - fromY) * share)];
  });
}
