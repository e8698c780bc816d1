/** @import { CellKind, Grid } from '../../types/wire' */
/** @import { Exit } from './exits.js' */
/** @import { Lens } from './lens.js' */

import { PAPER, circle, inkOf, penOf, stamp } from './inks.js';
import { drawTile } from './tiles.js';

/** @type {CellKind} */
const PLAIN = { role: 'brick' };
const NO_PRINT = 4;

/** The layer that seldom changes: the paper, the bricks, and the print that each broken brick leaves on it. */
export class Floor {
  /** As of the last `draw`. @type {Exit[]} */
  exits = [];
  #pen;
  /** The seat that last broke a brick in each cell. @type {Map<number, number>} */
  #prints = new Map();
  /** What each cell shows, so that only a change is painted. @type {number[]} */
  #painted = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#pen = penOf(canvas);
  }

  /** The canvas has been wiped, or is seen through another lens. */
  repaint() {
    this.#painted = [];
  }

  /** @type {(cell: number, seat: number) => void} */
  print(cell, seat) {
    this.#prints.set(cell, seat);
  }

  clearPrints() {
    this.#prints.clear();
  }

  /** @type {(pen: CanvasRenderingContext2D, lens: Lens) => void} */
  drawPoster(pen, lens) {
    pen.drawImage(this.#pen.canvas, 0, 0);
    for (const [cell, seat] of this.#prints) {
      const [left, top, width, height] = lens.cellBox(cell);
      pen.fillStyle = PAPER;
      pen.fillRect(left, top, width, height);
      pen.fillStyle = inkOf(seat);
      stamp(pen, seat, left + width / 2, top + height / 2, width * 0.46);
    }
  }

  /** @type {(lens: Lens, grid: Grid, kinds: CellKind[]) => void} */
  draw(lens, grid, kinds) {
    const pen = this.#pen;
    if (!this.#painted.length) {
      pen.fillStyle = PAPER;
      pen.fillRect(0, 0, lens.pixels, lens.pixels);
    }
    this.exits.length = 0;
    for (let cell = 0; cell < lens.arena.cells ** 2; cell++) {
      const life = grid.life[cell] ?? 0;
      const kind = kinds[grid.kind[cell]] ?? PLAIN;
      const print = this.#prints.get(cell) ?? NO_PRINT;
      if (kind.role === 'exit') this.exits.push({ cell, label: kind.label ?? '' });
      const look = (life << 16) | (grid.kind[cell] << 8) | print;
      if (look === this.#painted[cell]) continue;
      this.#painted[cell] = look;

      const box = lens.cellBox(cell);
      const [left, top, width, height] = box;
      const [x, y] = [left + width / 2, top + height / 2];
      pen.save();
      pen.beginPath();
      pen.rect(left, top, width, height);
      pen.clip();
      pen.fillStyle = PAPER;
      pen.fill();
      if (life) {
        drawTile(pen, box, life, kind);
      } else if (print === NO_PRINT) {
        pen.fillStyle = '#ddd3bd';
        circle(pen, x, y, lens.dot * 1.6);
        pen.fill();
      } else {
        pen.globalAlpha = 0.17;
        pen.fillStyle = inkOf(print);
        stamp(pen, print, x, y, width * 0.42);
      }
      pen.restore();
    }
  }
}
