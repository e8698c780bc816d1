// A level's map as the square of cells that can be painted. It does not touch the DOM.

import type { Cell, ModeFile, Schema } from '../../types/editor';
import { valueAt } from './paths.js';

export const EMPTY = '.';

export type Symmetry = 'none' | 'mirror' | 'four' | 'eight';

export type Measures = ReturnType<typeof measure>;

/**
 * The sizes that a file gives its arena. `side` is that of the square that leaves a ball room to pass a paddle.
 * A value out of range counts as the nearest one in range, so a draft with faults can still be drawn.
 */
export function measure(schema: Schema, file: ModeFile) {
  const setting = (table: string, key: string): number => {
    const {
      minimum,
      maximum,
      default: usual = 0,
    } = valueAt(schema, ['properties', table, 'properties', key]) as Required<Schema> & { default?: number };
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

/** Where a map's first cell lies in the square. The game centres a map, and rounds towards the top left. */
export function originOf(map: string[], side: number): Cell {
  return [Math.floor((side - [...(map[0] ?? '')].length) / 2), Math.floor((side - map.length) / 2)];
}

export const fits = (map: string[], side: number): boolean =>
  originOf(map, side).every((offset) => offset >= 0);

/** The square's symbols, by row. What lies outside it is left out. */
export function gridOf(map: string[], side: number): string[][] {
  const [left, top] = originOf(map, side);
  const rows = map.map((row) => [...row]);
  return Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => rows[y - top]?.[x - left] ?? EMPTY),
  );
}

export const mapOf = (grid: string[][]) => grid.map((row) => row.join(''));

/** A cell and its images across the upright middle line, then the level one, and then the diagonals. */
export function imagesOf([x, y]: Cell, side: number, symmetry: Symmetry): Cell[] {
  const last = side - 1;
  const four: Cell[] = [
    [x, y],
    [last - x, y],
    [x, last - y],
    [last - x, last - y],
  ];
  const turned = four.map(([across, down]) => [down, across] as Cell);
  return [...four, ...turned].slice(0, { none: 1, mirror: 2, four: 4, eight: 8 }[symmetry]);
}

/** The cells of a straight line, with both ends, so that a quick drag leaves no gaps. */
export function lineBetween([fromX, fromY]: Cell, [toX, toY]: Cell): Cell[] {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = steps ? step / steps : 0;
    return [Math.round(fromX + (toX - fromX) * share), Math.round(fromY + (toY - fromY) * share)];
  });
}
