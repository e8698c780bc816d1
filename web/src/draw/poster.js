/** @import { SeenMatch } from '../../types/client' */

import { BrickMarks } from './brick-marks.js';
import { BOTTOM, Camera } from './camera.js';
import { Floor } from './floor.js';
import { Palette } from './palette.js';

const PIXELS = 1000;

/**
 * Draws the floor of a finished match, with its marks in full colour.
 * @type {(canvas: HTMLCanvasElement, match: SeenMatch) => void}
 */
export function drawPoster(canvas, { setup: { arena, rules, seat }, grid, past }) {
  canvas.width = canvas.height = PIXELS;
  const floor = new Floor(canvas, { opacity: 1, size: 0.92 });
  const camera = new Camera(arena, seat ?? BOTTOM, PIXELS);
  floor.draw(camera, grid, rules.kinds, new BrickMarks(arena.cells, past), new Palette(rules));
}
