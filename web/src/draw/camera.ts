import type { Arena } from '../../types/wire';

export const BOTTOM = 3;
/** The walls' share of the picture's width, each. */
export const WALL_SHARE = 0.016;

/** The direction, along a seat's wall, that its player sees as to the right. */
export function rightward(seat: number) {
  return seat < 2 ? -1 : 1;
}

/** Maps the arena to a square of device pixels, turned so that one seat is at the bottom. */
export class Camera {
  readonly arena;
  readonly pixels;
  readonly middle;
  readonly wall;
  /** From the middle to a wall. */
  readonly reach;
  /** Pixels to a position unit. */
  readonly scale;
  /** The unit of line widths and font sizes, in pixels: a 900th of the court, with a minimum for phones. */
  readonly dot;
  /** Quarter turns, clockwise. */
  readonly turns;

  constructor(arena: Arena, bottomSeat: number, pixels: number) {
    this.arena = arena;
    this.pixels = pixels;
    this.middle = pixels / 2;
    this.wall = Math.round(pixels * WALL_SHARE);
    this.reach = this.middle - this.wall;
    this.scale = (this.reach * 2) / arena.size;
    this.dot = Math.max(this.reach / 450, (globalThis.devicePixelRatio ?? 1) * 0.55);
    this.turns = (bottomSeat + 1) % 4;
  }

  place(x: number, y: number): [number, number] {
    let across = x * this.scale - this.reach;
    let down = y * this.scale - this.reach;
    for (let turn = 0; turn < this.turns; turn++) [across, down] = [-down, across];
    return [this.middle + across, this.middle + down];
  }

  /** The angle of a velocity on the canvas. */
  heading({ vx, vy }: { vx: number; vy: number }) {
    return Math.atan2(vy, vx) + (this.turns * Math.PI) / 2;
  }

  cellCentre(cell: number) {
    const { cells, cell: side } = this.arena;
    return this.place(((cell % cells) + 0.5) * side, (Math.floor(cell / cells) + 0.5) * side);
  }

  /** A cell's left, top, width and height in whole pixels, so that its edges are sharp and neighbours meet. */
  cellBox(cell: number) {
    const [x, y] = this.cellCentre(cell);
    const half = (this.arena.cell * this.scale) / 2;
    // The nudge sends an edge that falls on a half pixel the same way from both sides.
    const [left, top, right, bottom] = [x - half, y - half, x + half, y + half].map((at) =>
      Math.round(at + 0.001),
    );
    return [left, top, right - left, bottom - top];
  }

  /** The point at a position along a seat's wall, `depth` in from it. */
  wallPoint(seat: number, along: number, depth: number): [number, number] {
    const across = seat === 1 || seat === 2 ? depth : this.arena.size - depth;
    return seat % 2 ? this.place(along, across) : this.place(across, along);
  }

  /** The angle by which a drawing of the bottom wall is turned to be this seat's. */
  wallAngle(seat: number) {
    return ((this.turns - seat - 1) * Math.PI) / 2;
  }
}
