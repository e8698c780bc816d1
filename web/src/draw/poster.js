/** @import { SeenMatch } from '../../types/client' */

import { BrickMarks } from './brick-marks.js';
import { BOTTOM, Camera } from './camera.js';
import { Floor } from './floor.js';

const PIXELS = 1000;

/**
 * Draws the floor of a finished match, with its marks in full colour.
 * @type {(canvas: HTMLCanvasElement, match: SeenMatch) => void}
 */
export function drawPoster(canvas, { setup: { arena, rules, seat }, grid, past }) {
  canvas.width = canvas.height = PIXELS;
  const floor = new Floor(canvas, { opacity: 1, size: 0.92 });
  floor.draw(new Camera(arena, seat ?? BOTTOM, PIXELS), grid, rules.kinds, new BrickMarks(arena.cells, past));
}
