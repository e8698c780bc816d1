/** @import { CellKind, Grid } from '../../types/wire' */
/** @import { BrickMarks } from './brick-marks.js' */
/** @import { Exit } from './exits.js' */
/** @import { Camera } from './camera.js' */
/** @import { Palette } from './palette.js' */

import { circle, contextOf, fillSeatShape } from './canvas.js';
import { PAPER } from './palette.js';
import { drawTile } from './tiles.js';

/** @type {CellKind} */
const PLAIN = { role: 'brick' };
const NO_MARK = 4;

/** The layer that seldom changes: the background, the bricks, and a seat's mark where it broke a brick. */
export class Floor {
  /** As of the last `draw`. @type {Exit[]} */
  exits = [];
  #ctx;
  #markLook;
  /** What each cell shows, so that only a change is painted. @type {number[]} */
  #painted = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{ opacity: number, size: number }} [markLook] The size is a share of a cell.
   */
  constructor(canvas, markLook = { opacity: 0.17, size: 0.84 }) {
    this.#markLook = markLook;
    this.#ctx = contextOf(canvas);
  }

  /** Makes the next `draw` paint every cell. Call it when the canvas is cleared or the camera changes. */
  repaint() {
    this.#painted = [];
  }

  /** @type {(camera: Camera, grid: Grid, kinds: CellKind[], marks: BrickMarks, palette: Palette) => void} */
  draw(camera, grid, kinds, marks, palette) {
    const ctx = this.#ctx;
    if (!this.#painted.length) {
      ctx.fillStyle = PAPER;
      ctx.fillRect(0, 0, camera.pixels, camera.pixels);
    }
    this.exits.length = 0;
    for (let cell = 0; cell < camera.arena.cells ** 2; cell++) {
      const life = grid.life[cell] ?? 0;
      const kind = kinds[grid.kind[cell]] ?? PLAIN;
      const mark = marks.seatAt(cell) ?? NO_MARK;
      if (kind.role === 'exit') this.exits.push({ cell, label: kind.label ?? '' });
      const look = (life << 16) | (grid.kind[cell] << 8) | mark;
      if (look === this.#painted[cell]) continue;
      this.#painted[cell] = look;

      const box = camera.cellBox(cell);
      const [left, top, width, height] = box;
      const [x, y] = [left + width / 2, top + height / 2];
      ctx.save();
      ctx.beginPath();
      ctx.rect(left, top, width, height);
      ctx.clip();
      ctx.fillStyle = PAPER;
      ctx.fill();
      if (life) {
        drawTile(ctx, box, life, kind);
      } else if (mark === NO_MARK) {
        ctx.fillStyle = '#ddd3bd';
        circle(ctx, x, y, camera.dot * 1.6);
        ctx.fill();
      } else {
        ctx.globalAlpha = this.#markLook.opacity;
        ctx.fillStyle = palette.of(mark);
        fillSeatShape(ctx, mark, x, y, (width * this.#markLook.size) / 2);
      }
      ctx.restore();
    }
  }
}
