// Turns the mouse, a finger and the keyboard into strokes on the board.

/** @import { Cell } from '../../types/editor' */

import { lineBetween } from './grid.js';

/**
 * @typedef {object} Surface
 * @property {() => number} side
 * @property {() => Cell} cursor
 * @property {(cell: Cell) => void} moveCursor
 * @property {(cell: Cell | null) => void} hover
 * @property {(cells: Cell[], stroke: object, erase: boolean) => void} paint Calls with one `stroke` are one change.
 * @property {(stroke: object) => void} cancel
 * @property {(key: string) => boolean} chooseBrush False if no brush has this key.
 */

/** @type {Record<string, Cell>} */
const STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
  PageUp: [0, -Infinity],
  PageDown: [0, Infinity],
};
const RIGHT_BUTTON = 2;

/** @type {(cell: number[], side: number) => Cell} */
const nearestCell = ([x, y], side) => [
  Math.min(side - 1, Math.max(0, x)),
  Math.min(side - 1, Math.max(0, y)),
];

/** @type {(grid: HTMLElement, surface: Surface) => void} */
export function listenToPointers(grid, surface) {
  /** @type {{ last: Cell, erase: boolean } | null} */
  let stroke = null;
  const cellAt = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const [{ left, top, width }, side] = [grid.getBoundingClientRect(), surface.side()];
    const cell = [clientX - left, clientY - top].map((offset) => Math.floor((offset / width) * side));
    return nearestCell(cell, side);
  };
  const extend = (/** @type {Cell} */ cell) => {
    surface.hover(cell);
    if (!stroke) return;
    surface.paint(lineBetween(stroke.last, cell), stroke, stroke.erase);
    stroke.last = cell;
  };
  const end = () => {
    stroke = null;
    surface.hover(null);
  };
  // A second finger means to zoom or scroll, so what the first has painted is taken back.
  const cancel = () => {
    if (stroke) surface.cancel(stroke);
    end();
  };
  grid.onpointerdown = (event) => {
    if (!event.isPrimary) return cancel();
    if (event.button && event.button !== RIGHT_BUTTON) return;
    grid.setPointerCapture(event.pointerId);
    stroke = { last: cellAt(event), erase: event.button === RIGHT_BUTTON };
    extend(stroke.last);
  };
  grid.onpointermove = (event) => event.isPrimary && extend(cellAt(event));
  grid.onpointerup = grid.onpointerleave = end;
  grid.onpointercancel = cancel;
  grid.oncontextmenu = (event) => event.preventDefault();
}

/** @type {(grid: HTMLElement, surface: Surface) => void} */
export function listenToKeys(grid, surface) {
  /** Lasts while Shift is held. */
  let line = {};
  grid.onkeydown = (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey) return;
    const [from, step] = [surface.cursor(), STEPS[key]];
    if (!step || !shiftKey) line = {};
    if (step) {
      const to = nearestCell([from[0] + step[0], from[1] + step[1]], surface.side());
      if (shiftKey) surface.paint(lineBetween(from, to), line, false);
      surface.moveCursor(to);
    } else if (key === 'Delete' || key === 'Backspace') surface.paint([from], {}, true);
    else if (key === ' ' || key === 'Enter' || surface.chooseBrush(key)) surface.paint([from], {}, false);
    else return;
    event.preventDefault();
  };
}
