import type { Arena, CellKind, Grid } from '../../../types/wire';
import type { Disc, Point, Rect } from './geometry.js';
import { closingAtFirstTouch, gap, overlaps, path, squared } from './geometry.js';

/** A column and a row. Those beyond the grid are the arena's walls. */
export type Square = Point;

/** A ball against bricks, gates and walls: the copy of `rebound` in the server's `contact.rs`. */
export class Board {
  grid;
  #arena;
  #kinds;

  constructor(arena: Arena, kinds: CellKind[], grid: Grid) {
    this.#arena = arena;
    this.#kinds = kinds;
    this.grid = grid;
  }

  /** The seat whose wall this square is part of, or -1. */
  wall({ x, y }: Square) {
    const { cells } = this.#arena;
    return x >= cells ? 0 : y < 0 ? 1 : x < 0 ? 2 : y >= cells ? 3 : -1;
  }

  cell({ x, y }: Square) {
    return y * this.#arena.cells + x;
  }

  role(square: Square) {
    if (this.wall(square) >= 0) return 'wall';
    const cell = this.cell(square);
    return this.grid.life[cell] ? this.#kinds[this.grid.kind[cell]].role : null;
  }

  rect({ x, y }: Square): Rect {
    const { cell } = this.#arena;
    return { left: x * cell, top: y * cell, right: (x + 1) * cell, bottom: (y + 1) * cell };
  }

  /** The solid squares under the box that reaches this far from a point, row by row. */
  solidsNear(point: Point, reach: number, phasing: boolean): Square[] {
    const { cell } = this.#arena;
    const solids = [];
    for (let y = Math.floor((point.y - reach) / cell); y * cell <= point.y + reach; y++) {
      for (let x = Math.floor((point.x - reach) / cell); x * cell <= point.x + reach; x++) {
        if (this.#isSolid({ x, y }, phasing)) solids.push({ x, y });
      }
    }
    return solids;
  }

  /** Whether every square that reaches this near to a point is an empty cell. Most steps need know no more. */
  isOpenAround({ x, y }: Point, reach: number): boolean {
    const { cell, cells } = this.#arena;
    for (let row = Math.floor((y - reach) / cell); row * cell <= y + reach; row++) {
      for (let column = Math.floor((x - reach) / cell); column * cell <= x + reach; column++) {
        if (column < 0 || column >= cells || this.grid.life[row * cells + column] !== 0) return false;
      }
    }
    return true;
  }

  /** Whether a ball overlaps nothing solid, where it stands and along its next step. */
  hasWayFor(disc: Disc, phasing: boolean): boolean {
    return [disc, ...path(disc)].every((place) =>
      this.solidsNear(place, disc.radius, phasing).every(
        (square) => !overlaps(this.rect(square), place, disc.radius),
      ),
    );
  }

  /**
   * Turns a ball whose next step is blocked, and returns what it struck.
   * @param before The ball before its last step, which it undoes in a corner or a tight gap.
   */
  rebound(ball: Disc, phasing: boolean, before: Disc): Square[] {
    const first = this.#obstacle(ball, phasing);
    if (!first) return [];
    // A face that a neighbour covers is a seam, and cannot be struck.
    const seamX = this.#isSolid({ x: first.x - Math.sign(ball.vx), y: first.y }, phasing);
    const seamY = this.#isSolid({ x: first.x, y: first.y - Math.sign(ball.vy) }, phasing);
    const closing =
      seamX || seamY ? Number(seamY) - Number(seamX) : closingAtFirstTouch(this.rect(first), ball);
    if (closing >= 0) ball.vx = -ball.vx;
    if (closing <= 0) ball.vy = -ball.vy;

    const second = this.#obstacle(ball, phasing);
    if (!second) return [first];
    ball.vx = -before.vx;
    ball.vy = -before.vy;
    return second.x === first.x && second.y === first.y ? [first] : [first, second];
  }

  #isSolid(square: Square, phasing: boolean): boolean {
    const role = this.role(square);
    return role === 'brick' ? !phasing : role !== null && role !== 'exit';
  }

  #obstacle(ball: Disc, phasing: boolean): Square | null {
    for (const place of path(ball)) {
      const blocking = [];
      for (const square of this.solidsNear(place, ball.radius, phasing)) {
        const rect = this.rect(square);
        const then = squared(gap(rect, place));
        const now = squared(gap(rect, ball));
        const turn = ball.vx * rect.top - ball.vy * rect.left;
        if (then < ball.radius ** 2 && then < now) blocking.push({ square, then, now, turn });
      }
      blocking.sort((a, b) => a.then - b.then || a.now - b.now || a.turn - b.turn);
      if (blocking.length) return blocking[0].square;
    }
    return null;
  }
}
