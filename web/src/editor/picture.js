// Draws a level as the game does.

/** @import { ModeFile, Tile } from '../../types/editor' */
/** @import { Player } from '../../types/wire' */
/** @import { Measures } from './grid.js' */

import { BrickMarks } from '../draw/brick-marks.js';
import { BOTTOM, Camera } from '../draw/camera.js';
import { contextOf } from '../draw/canvas.js';
import { Floor, drawExits, drawTile } from '../draw/floor.js';
import { drawPaddle, drawWall } from '../draw/walls.js';
import { Palette } from '../draw/palette.js';
import { sidesOf } from '../sides.js';
import { gridOf } from './grid.js';
import { levelsOf } from './levels.js';
import { legendOf, tileOf } from './tiles.js';

/** @typedef {{ file: ModeFile, level: number, measures: Measures }} Subject */

const TILE_PIXELS = 96;

/**
 * The whole court, with the paddles at rest. The canvas is given the size.
 * @type {(canvas: HTMLCanvasElement, subject: Subject, pixels: number) => Camera}
 */
export function drawLevel(canvas, { file, level, measures }, pixels) {
  const { arena, margin, side, paddleLength } = measures;
  canvas.width = canvas.height = pixels;
  const [ctx, camera, floor] = [contextOf(canvas), new Camera(arena, BOTTOM, pixels), new Floor(canvas)];
  const legend = legendOf(file, level);
  /** @type {Tile[]} */
  const kinds = [];
  const grid = { life: Array(arena.cells ** 2).fill(0), kind: Array(arena.cells ** 2).fill(-1) };
  gridOf(levelsOf(file)[level].map ?? [], side).forEach((row, y) =>
    row.forEach((symbol, x) => {
      const [tile, cell] = [tileOf(legend, symbol), (y + margin) * arena.cells + x + margin];
      if (tile) [grid.life[cell], grid.kind[cell]] = [tile.life, kinds.push(tile) - 1];
    }),
  );
  // A draft with faults may have anything here.
  const sided = Array.isArray(file.sides) && file.sides.every(Array.isArray) ? file : {};
  const palette = new Palette(sided);
  floor.draw(camera, grid, kinds, new BrickMarks(arena.cells), palette);
  drawExits(ctx, camera, floor.exits, 0);
  /** @type {Player} */
  const player = {
    paddle: { position: arena.size / 2, velocity: 0 },
    score: 0,
    standing: { length: paddleLength, out: false, shield: false },
  };
  for (const seat of [0, 1, 2, 3]) {
    const inPlay = sidesOf(sided).flat().includes(seat);
    drawWall(ctx, camera, seat, inPlay ? player : null, palette.of(seat));
    if (inPlay) drawPaddle(ctx, camera, seat, player, { colour: palette.of(seat) });
  }
  return camera;
}

/** @type {(subject: Subject, pixels: number) => HTMLCanvasElement} */
export function levelPicture(subject, pixels) {
  const canvas = document.createElement('canvas');
  drawLevel(canvas, subject, pixels);
  return canvas;
}

/** @param {Tile} tile */
export function tilePicture(tile) {
  const canvas = Object.assign(document.createElement('canvas'), { width: TILE_PIXELS, height: TILE_PIXELS });
  const ctx = contextOf(canvas);
  drawTile(ctx, [0, 0, TILE_PIXELS, TILE_PIXELS], tile.life, tile);
  if (tile.role === 'exit') {
    const arena = { cells: 1, cell: 1, size: 1, unit: 1, paddle_depth: 0 };
    drawExits(ctx, new Camera(arena, BOTTOM, TILE_PIXELS), [{ cell: 0, label: '' }], 0);
  }
  return canvas;
}
