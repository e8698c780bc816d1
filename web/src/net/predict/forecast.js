/** @import { MatchSetup, Steering } from '../../../types/client' */
/** @import { Ball, Update } from '../../../types/wire' */
/** @import { View } from '../view.js' */
/** @import { Square } from './board.js' */
/** @import { Disc } from './geometry.js' */

import { advance, copySnapshot } from '../view.js';
import { Board } from './board.js';
import { overlaps, stride, willOverlap } from './geometry.js';
import { nextVelocity, touch } from './paddle.js';

/** The match played on from a view by the server's rules of motion. Scores and all that is random are left alone. */
export class Forecast {
  /** The bounces and hits foreseen, until someone takes them. @type {Update[]} */
  events = [];
  #setup;
  #board;
  /** By seat. @type {Steering[]} */
  #steerings;

  /**
   * @param {MatchSetup} setup
   * @param {View} view
   */
  constructor(setup, { tick, snapshot, grid }) {
    this.tick = tick;
    this.snapshot = copySnapshot(snapshot);
    this.grid = { life: [...grid.life], kind: [...grid.kind] };
    this.#setup = setup;
    this.#board = new Board(setup.arena, setup.rules.kinds, this.grid);
    // Until told otherwise, a paddle at full speed keeps going, and any other is on its last step.
    this.#steerings = snapshot.players.map((player) => {
      const { position, velocity } = player?.paddle ?? { position: 0, velocity: 0 };
      const atFullSpeed = Math.abs(velocity) === setup.rules.motion.paddle_speed;
      return atFullSpeed ? { direction: Math.sign(velocity) } : { target: position + velocity };
    });
  }

  /**
   * Holds from the next step on.
   * @type {(seat: number, steering: Steering) => void}
   */
  steer(seat, steering) {
    const player = this.snapshot.players[seat];
    this.#steerings[seat] = steering;
    if (player) player.paddle.velocity = nextVelocity(this.#setup, player, steering);
  }

  step() {
    this.tick++;
    advance(this.snapshot, 1);
    for (const ball of this.snapshot.balls) this.#findContacts(ball);
    this.#steerings.forEach((steering, seat) => this.steer(seat, steering));
  }

  /** @param {Ball} ball */
  #findContacts(ball) {
    const { x, y, vx, vy } = ball.course;
    const { radius, phasing_until: until } = ball.traits;
    const { size, paddle_depth: depth } = this.#setup.arena;
    const reach = radius + stride(ball.course);
    const nearEdge = Math.min(x, y, size - x, size - y) <= depth + reach;
    if (!nearEdge && until == null && this.#board.isOpenAround(ball.course, reach)) return;

    const before = { x: x - vx, y: y - vy, vx, vy, radius };
    const arrived = { x, y, vx, vy, radius };
    if (until != null) this.#phase(ball, before, until);
    const hit = nearEdge ? this.#meetPaddle(ball, arrived) : null;
    const disc = hit?.leaves ?? arrived;
    for (const square of this.#board.rebound(disc, ball.traits.phasing_until != null, before)) {
      const seat = this.#board.wall(square);
      if (seat < 0) this.#strikeCell(ball, square);
      else if (!hit) this.#strikeWall(ball, seat);
    }
    ball.course.vx = disc.vx;
    ball.course.vy = disc.vy;
  }

  /** @type {(ball: Ball, before: Disc, until: number) => void} */
  #phase(ball, before, until) {
    for (const square of this.#board.solidsNear(ball.course, before.radius + stride(before), false)) {
      const rect = this.#board.rect(square);
      if (!overlaps(rect, before, before.radius) && willOverlap(rect, before)) this.#strikeCell(ball, square);
    }
    if (until <= this.tick && this.#board.hasWayFor(before)) ball.traits = { ...ball.traits, phasing_until: null };
  }

  /**
   * @param {Ball} ball
   * @param {Disc} disc
   */
  #meetPaddle(ball, disc) {
    const touches = this.snapshot.players.flatMap((player, seat) => {
      if (!player || player.standing.out) return [];
      return touch(this.#setup, seat, player, disc, ball.owner === seat) ?? [];
    });
    // In a corner the ball may touch two. A save comes first, then the nearer wall.
    touches.sort(({ arrives: a }, { arrives: b }) => Number(a.vy >= 0) - Number(b.vy >= 0) || a.y - b.y || a.x - b.x);
    if (!touches.length) return null;
    ball.owner = touches[0].seat;
    this.events.push({ type: 'bounce', tick: this.tick, id: ball.id, seat: ball.owner, surface: 'paddle' });
    return touches[0];
  }

  /** @type {(ball: Ball, square: Square) => void} */
  #strikeCell({ id }, square) {
    if (this.#board.role(square) !== 'brick') return;
    const cell = this.#board.cell(square);
    const life = --this.grid.life[cell];
    if (!life) this.grid.kind[cell] = 0;
    this.events.push({ type: 'hit', tick: this.tick, id, cell, life });
  }

  /** @type {(ball: Ball, seat: number) => void} */
  #strikeWall(ball, seat) {
    const { snapshot } = this;
    const player = snapshot.players[seat];
    const guarded = player && !player.standing.out && ball.traits.phasing_until == null;
    const surface = !guarded ? 'wall' : player.standing.shield ? 'shield' : 'goal';
    this.events.push({ type: 'bounce', tick: this.tick, id: ball.id, seat, surface });
    if (guarded) player.standing = { ...player.standing, shield: false };
    if (ball.owner === seat) ball.owner = null;
    if (!player && !ball.traits.permanent && snapshot.balls.length > 1) {
      snapshot.balls = snapshot.balls.filter((each) => each !== ball);
    }
  }
}
