/** @import { Scene } from '../../types/client' */
/** @import { BallTraits } from '../../types/wire' */
/** @import { Lens } from './lens.js' */

import { INK, WHITE, circle, inkOf, stamp } from './inks.js';

const TRAIL_SECONDS = 0.3;
/** How often a trail drops its owner's shape. */
const STAMP_SECONDS = 0.085;
/** A ball is never drawn smaller than this, in dots. */
const LEAST_RADIUS = 8;

/**
 * @typedef {{ x: number, y: number, seconds: number, owner: number | null | undefined, stamped: boolean }} Step
 *
 * @typedef {object} BallLook
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} heading In radians.
 * @property {number | null} [owner]
 * @property {Partial<BallTraits>} traits
 */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {BallLook} ball
 * @param {number} dot
 * @param {number} spin Turns a phasing ball's outline.
 */
export function drawBall(pen, { x, y, radius, heading, owner, traits }, dot, spin) {
  const phasing = traits.phasing_until != null;
  const heavy = (traits.mass ?? 1) > 1;
  pen.strokeStyle = INK;
  pen.lineWidth = dot * 2;
  if (traits.fast) {
    pen.save();
    pen.translate(x, y);
    pen.rotate(heading);
    pen.beginPath();
    for (const side of [-1, 0, 1]) {
      pen.moveTo(-radius - dot * (side ? 2 : 6), side * radius * 0.8);
      pen.lineTo(-radius - dot * (side ? 20 : 32), side * radius * 0.8);
    }
    pen.stroke();
    pen.restore();
  }
  circle(pen, x, y, radius);
  pen.fillStyle = phasing || owner == null ? WHITE : inkOf(owner);
  pen.fill();
  if (phasing) {
    circle(pen, x, y, radius + dot * 6);
    pen.strokeStyle = inkOf(owner);
    pen.lineWidth = dot * 3.5;
    pen.setLineDash([dot * 6, dot * 5]);
    pen.lineDashOffset = spin * dot;
  }
  pen.stroke();
  pen.setLineDash([]);
  if (heavy) {
    circle(pen, x, y, radius * 0.84);
    pen.strokeStyle = INK;
    pen.lineWidth = radius * 0.34;
    pen.stroke();
  }
  if (owner != null) {
    pen.fillStyle = phasing ? inkOf(owner) : WHITE;
    stamp(pen, owner, x, y, radius * (heavy ? 0.4 : 0.5));
  }
}

/** The balls, each with a trail of its owner's colour and shape. */
export class Balls {
  /** By ball, oldest step first. @type {Map<number, Step[]>} */
  #trails = new Map();

  clear() {
    this.#trails.clear();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Lens} lens
   * @param {Scene} scene
   * @param {number} seconds The scene's time.
   * @param {boolean} calm No trails.
   */
  draw(pen, lens, scene, seconds, calm) {
    const before = this.#trails;
    this.#trails = new Map();
    for (const { id, course, owner, traits } of scene.balls) {
      const radius = Math.max(traits.radius * lens.scale, lens.dot * LEAST_RADIUS) + lens.dot * 1.5;
      if (!calm) {
        const trail = extend(before.get(id) ?? [], {
          x: course.x,
          y: course.y,
          seconds,
          owner,
          stamped: false,
        });
        this.#trails.set(id, trail);
        drawTrail(pen, lens, trail, radius, seconds);
      }
      const [x, y] = lens.place(course.x, course.y);
      const heading = Math.atan2(course.vy, course.vx) + (lens.turns * Math.PI) / 2;
      drawBall(pen, { x, y, radius, heading, owner, traits }, lens.dot, calm ? 0 : seconds * 60);
    }
  }
}

/** @type {(trail: Step[], step: Step) => Step[]} */
function extend(trail, step) {
  const last = trail.at(-1);
  if (last && step.seconds <= last.seconds) return trail;
  step.stamped =
    !!last && Math.floor(step.seconds / STAMP_SECONDS) > Math.floor(last.seconds / STAMP_SECONDS);
  trail.push(step);
  while (step.seconds - trail[0].seconds > TRAIL_SECONDS) trail.shift();
  return trail;
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, trail: Step[], radius: number, seconds: number) => void} */
function drawTrail(pen, lens, trail, radius, seconds) {
  pen.beginPath();
  for (const { x, y } of trail) pen.lineTo(...lens.place(x, y));
  pen.globalAlpha = 0.16;
  pen.strokeStyle = inkOf(trail.at(-1)?.owner);
  pen.lineWidth = radius * 1.5;
  pen.lineCap = pen.lineJoin = 'round';
  pen.stroke();
  for (const step of trail) {
    if (!step.stamped || step.owner == null) continue;
    const left = Math.min(1, 1 - (seconds - step.seconds) / TRAIL_SECONDS);
    pen.globalAlpha = Math.min(1, left * 2);
    pen.fillStyle = inkOf(step.owner);
    stamp(pen, step.owner, ...lens.place(step.x, step.y), radius * (0.3 + 0.6 * left));
  }
  pen.globalAlpha = 1;
  pen.lineCap = 'butt';
}
