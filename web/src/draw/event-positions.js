/** @import { Scene } from '../../types/client' */
/** @import { Update } from '../../types/wire' */
/** @import { Camera } from './camera.js' */

const MISSES_KEPT = 8;

/** Locates events on the canvas. A scene may be later than its events, and a score later than its miss. */
export class EventPositions {
  /** The newest first. @type {{ seat: number, along: number, tick: number, owner?: number | null }[]} */
  #misses = [];

  /**
   * Where a ball met a wall or a paddle. Null if the ball has gone.
   * @type {(bounce: Update & { type: 'bounce' }, scene: Scene, camera: Camera) => [number, number] | null}
   */
  bounce({ id, seat, surface, tick }, scene, camera) {
    const ball = scene.balls.find((each) => each.id === id);
    if (!ball) return null;
    const { x, y, vx, vy } = ball.course;
    const since = scene.tick - tick;
    const along = Math.max(0, Math.min(seat % 2 ? x - vx * since : y - vy * since, camera.arena.size));
    if (surface === 'goal')
      this.#misses = [{ seat, along, tick, owner: ball.owner }, ...this.#misses].slice(0, MISSES_KEPT);
    return camera.wallPoint(seat, along, surface === 'paddle' ? camera.arena.paddle_depth : 0);
  }

  /**
   * Where points were earned: at a cell, at a miss, before the earner's paddle, or else in the middle.
   * @type {(score: Update & { type: 'score' }, scene: Scene, camera: Camera) => [number, number]}
   */
  score({ cell, seat, cause, tick }, { players }, camera) {
    if (cell != null) return camera.cellCentre(cell);
    if (seat == null) return [camera.middle, camera.middle];
    const { size } = camera.arena;
    const [miss] = this.#misses
      .filter((each) => (cause === 'goal' ? each.owner === seat : cause === 'concede' && each.seat === seat))
      .sort((a, b) => Math.abs(a.tick - tick) - Math.abs(b.tick - tick));
    // The scorer's point stands further in than the loser's, so that both can be read.
    if (miss) return camera.wallPoint(miss.seat, miss.along, size * (cause === 'goal' ? 0.14 : 0.05));
    return camera.wallPoint(seat, players[seat]?.paddle.position ?? size / 2, size * 0.07);
  }
}
