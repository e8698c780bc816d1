import type { Scene } from '../net/scene.js';
import type { Ball, Update } from '../../types/wire';
import type { Camera } from './camera.js';

const MISSES_KEPT = 8;
const GONE_BALLS_KEPT = 8;

/** Locates events on the canvas. A scene may be later than its events, and a score later than its miss. */
export class EventPositions {
  /** The newest first. */
  #misses: { seat: number; along: number; tick: number; owner?: number | null }[] = [];
  /** Each ball as it was last drawn, the newest first. One that scores may be gone when that is told. */
  #sightings: { ball: Ball; tick: number }[] = [];

  /** Call it for each scene, after its events. */
  remember({ balls, tick }: Scene) {
    const gone = this.#sightings.filter(({ ball }) => !balls.some(({ id }) => id === ball.id));
    this.#sightings = [...balls.map((ball) => ({ ball, tick })), ...gone.slice(0, GONE_BALLS_KEPT)];
  }

  /** The point in front of a seat's paddle, this share of the court in from its wall. */
  paddle(seat: number, share: number, { players }: Scene, camera: Camera): [number, number] {
    const { size } = camera.arena;
    return camera.wallPoint(seat, players[seat]?.paddle.position ?? size / 2, size * share);
  }

  /** Where a ball met a wall or a paddle. Null if the ball was never drawn. */
  bounce(
    { id, seat, surface, tick }: Update & { type: 'bounce' },
    scene: Scene,
    camera: Camera,
  ): [number, number] | null {
    const present = scene.balls.find((each) => each.id === id);
    const sighting = present
      ? { ball: present, tick: scene.tick }
      : this.#sightings.find(({ ball }) => ball.id === id);
    if (!sighting) return null;
    const { ball } = sighting;
    const { x, y, vx, vy } = ball.course;
    const since = sighting.tick - tick;
    const along = Math.max(0, Math.min(seat % 2 ? x - vx * since : y - vy * since, camera.arena.size));
    if (surface === 'goal')
      this.#misses = [{ seat, along, tick, owner: ball.owner }, ...this.#misses].slice(0, MISSES_KEPT);
    return camera.wallPoint(seat, along, surface === 'paddle' ? camera.arena.paddle_depth : 0);
  }

  /** Where points were earned: at a cell, at a miss, before the earner's paddle, or else in the middle. */
  score(
    { cell, seat, cause, tick }: Update & { type: 'score' },
    scene: Scene,
    camera: Camera,
  ): [number, number] {
    if (cell != null) return camera.cellCentre(cell);
    if (seat == null) return [camera.middle, camera.middle];
    const { size } = camera.arena;
    // Between two sides a miss is the other side's goal, whoever's ball it was.
    const distance = (miss: { tick: number; owner?: number | null }): number =>
      Math.abs(miss.tick - tick) + Number(cause === 'goal' && miss.owner !== seat) / 2;
    const [miss] = this.#misses
      .filter((each) => (cause === 'goal' ? each.seat !== seat : cause === 'concede' && each.seat === seat))
      .sort((a, b) => distance(a) - distance(b));
    // The scorer's point stands further in than the loser's, so that both can be read.
    if (miss) return camera.wallPoint(miss.seat, miss.along, size * (cause === 'goal' ? 0.14 : 0.05));
    return this.paddle(seat, 0.07, scene, camera);
  }
}
