/** @import { Arena } from '../../types/wire' */

export const BOTTOM = 3;
/** The walls' share of the picture's width, each. */
export const WALL_SHARE = 0.016;

/**
 * The direction, along a seat's wall, that its player sees as to the right.
 * @param {number} seat
 */
export function rightward(seat) {
  return seat < 2 ? -1 : 1;
}

/** Maps the arena to a square of device pixels, turned so that one seat is at the bottom. */
export class Camera {
  /**
   * @param {Arena} arena
   * @param {number} bottomSeat
   * @param {number} pixels
   */
  constructor(arena, bottomSeat, pixels) {
    this.arena = arena;
    this.pixels = pixels;
    this.middle = pixels / 2;
    this.wall = Math.round(pixels * WALL_SHARE);
    /** From the middle to a wall. */
    this.reach = this.middle - this.wall;
    /** Pixels to a position unit. */
    this.scale = (this.reach * 2) / arena.size;
    /** The unit of line widths and font sizes, in pixels: a 900th of the court, with a minimum for phones. */
    this.dot = Math.max(this.reach / 450, (globalThis.devicePixelRatio ?? 1) * 0.55);
    /** Quarter turns, clockwise. */
    this.turns = (bottomSeat + 1) % 4;
  }

  /** @type {(x: number, y: number) => [number, number]} */
  place(x, y) {
    let across = x * this.scale - this.reach;
    let down = y * this.scale - this.reach;
    for (let turn = 0; turn < this.turns; turn++) [across, down] = [-down, across];
    return [this.middle + across, this.middle + down];
  }

  /**
   * The angle of a velocity on the canvas.
   * @param {{ vx: number, vy: number }} velocity
   */
  heading({ vx, vy }) {
    return Math.atan2(vy, vx) + (this.turns * Math.PI) / 2;
  }

  /** @param {number} cell */
  cellCentre(cell) {
    const { cells, cell: side } = this.arena;
    return this.place(((cell % cells) + 0.5) * side, (Math.floor(cell / cells) + 0.5) * side);
  }

  /**
   * A cell's left, top, width and height in whole pixels, so that its edges are sharp and neighbours meet.
   * @param {number} cell
   */
  cellBox(cell) {
    const [x, y] = this.cellCentre(cell);
    const half = (this.arena.cell * this.scale) / 2;
    // The nudge sends an edge that falls on a half pixel the same way from both sides.
    const [left, top, right, bottom] = [x - half, y - half, x + half, y + half].map((at) =>
      Math.round(at + 0.001),
    );
    return [left, top, right - left, bottom - top];
  }

  /**
   * The point at a position along a seat's wall, `depth` in from it.
   * @type {(seat: number, along: number, depth: number) => [number, number]}
   */
  wallPoint(seat, along, depth) {
    const across = seat === 1 || seat === 2 ? depth : this.arena.size - depth;
    return seat % 2 ? this.place(along, across) : this.place(across, along);
  }

  /**
   * The angle by which a drawing of the bottom wall is turned to be this seat's.
   * @param {number} seat
   */
  wallAngle(seat) {
    return ((this.turns - seat - 1) * Math.PI) / 2;
  }
}
