/** @import { CellKind, Grid } from '../../types/wire' */
/** @import { Exit } from './exits.js' */
/** @import { Camera } from './camera.js' */

import { circle, contextOf, fillSeatShape } from './canvas.js';
import { PAPER, seatColour } from './palette.js';
import { drawTile } from './tiles.js';

/** @type {CellKind} */
const PLAIN = { role: 'brick' };
const NO_MARK = 4;

/** The layer that seldom changes: the background, the bricks, and a seat's mark where it broke a brick. */
export class Floor {
  /** As of the last `draw`. @type {Exit[]} */
  exits = [];
  #ctx;
  /** The seat that last broke a brick in each cell. @type {Map<number, number>} */
  #marks = new Map();
  /** What each cell shows, so that only a change is painted. @type {number[]} */
  #painted = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#ctx = contextOf(canvas);
  }

  /** Makes the next `draw` paint every cell. Call it when the canvas is cleared or the camera changes. */
  repaint() {
    this.#painted = [];
  }

  /** @type {(cell: number, seat: number) => void} */
  mark(cell, seat) {
    this.#marks.set(cell, seat);
  }

  clearMarks() {
    this.#marks.clear();
  }

  /** @type {(ctx: CanvasRenderingContext2D, camera: Camera) => void} */
  drawPoster(ctx, camera) {
    ctx.drawImage(this.#ctx.canvas, 0, 0);
    for (const [cell, seat] of this.#marks) {
      const [left, top, width, height] = camera.cellBox(cell);
      ctx.fillStyle = PAPER;
      ctx.fillRect(left, top, width, height);
      ctx.fillStyle = seatColour(seat);
      fillSeatShape(ctx, seat, left + width / 2, top + height / 2, width * 0.46);
    }
  }

  /** @type {(camera: Camera, grid: Grid, kinds: CellKind[]) => void} */
  draw(camera, grid, kinds) {
    const ctx = this.#ctx;
    if (!this.#painted.length) {
      ctx.fillStyle = PAPER;
      ctx.fillRect(0, 0, camera.pixels, camera.pixels);
    }
    this.exits.length = 0;
    for (let cell = 0; cell < camera.arena.cells ** 2; cell++) {
      const life = grid.life[cell] ?? 0;
      const kind = kinds[grid.kind[cell]] ?? PLAIN;
      const mark = this.#marks.get(cell) ?? NO_MARK;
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
        ctx.globalAlpha = 0.17;
        ctx.fillStyle = seatColour(mark);
        fillSeatShape(ctx, mark, x, y, width * 0.42);
      }
      ctx.restore();
    }
  }
}
