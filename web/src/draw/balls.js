/** @import { Scene } from '../../types/client' */
/** @import { BallTraits } from '../../types/wire' */
/** @import { Camera } from './camera.js' */
/** @import { Palette } from './palette.js' */

import { isSmashed } from '../net/smash.js';
import { circle, fillSeatShape } from './canvas.js';
import { INK, WHITE } from './palette.js';

const TRAIL_SECONDS = 0.3;
/** The time between two of the owner's shapes in a trail. */
const SHAPE_SECONDS = 0.085;
/** A ball is never drawn smaller than this, in dots. */
const LEAST_RADIUS = 8;
/** Around a ball of radius 1 that flies along x. */
const FLAME = new Path2D('M0-1.5A1.5 1.5 0 0 1 0 1.5L-3.8 1.3-2.8.6-6.5 0-2.8-.6-3.8-1.3Z');

/**
 * @typedef {{ x: number, y: number, seconds: number, owner: number | null | undefined, hasShape: boolean }} TrailPoint
 *
 * @typedef {object} BallLook
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} heading In radians.
 * @property {number | null} [owner]
 * @property {string} colour The owner's.
 * @property {Partial<BallTraits>} traits
 */

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {BallLook} ball
 * @param {number} dot
 * @param {number} spin Turns a phasing ball's outline.
 */
export function drawBall(ctx, { x, y, radius, heading, owner, colour, traits }, dot, spin) {
  const phasing = traits.phasing_until != null && !isSmashed(traits);
  const heavy = (traits.mass ?? 1) > 1;
  ctx.strokeStyle = INK;
  ctx.lineWidth = dot * 2;
  if (isSmashed(traits)) drawFlame(ctx, x, y, radius, heading, colour);
  if (traits.fast) {
    ctx.save();
    ctx.translate(x, y);
    ctx.rotate(heading);
    ctx.beginPath();
    for (const side of [-1, 0, 1]) {
      ctx.moveTo(-radius - dot * (side ? 2 : 6), side * radius * 0.8);
      ctx.lineTo(-radius - dot * (side ? 20 : 32), side * radius * 0.8);
    }
    ctx.stroke();
    ctx.restore();
  }
  circle(ctx, x, y, radius);
  ctx.fillStyle = phasing || owner == null ? WHITE : colour;
  ctx.fill();
  if (phasing) {
    circle(ctx, x, y, radius + dot * 6);
    ctx.strokeStyle = colour;
    ctx.lineWidth = dot * 3.5;
    ctx.setLineDash([dot * 6, dot * 5]);
    ctx.lineDashOffset = spin * dot;
  }
  ctx.stroke();
  ctx.setLineDash([]);
  if (heavy) {
    circle(ctx, x, y, radius * 0.84);
    ctx.strokeStyle = INK;
    ctx.lineWidth = radius * 0.34;
    ctx.stroke();
  }
  if (owner != null) {
    ctx.fillStyle = phasing ? colour : WHITE;
    fillSeatShape(ctx, owner, x, y, radius * (heavy ? 0.4 : 0.5));
  }
}

/** @type {(ctx: CanvasRenderingContext2D, x: number, y: number, radius: number, heading: number, colour: string) => void} */
function drawFlame(ctx, x, y, radius, heading, colour) {
  const { lineWidth } = ctx;
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(heading);
  ctx.scale(radius, radius);
  ctx.lineWidth = lineWidth / radius;
  ctx.lineJoin = 'round';
  ctx.fillStyle = colour;
  ctx.fill(FLAME);
  ctx.stroke(FLAME);
  ctx.scale(0.7, 0.7);
  ctx.fillStyle = WHITE;
  ctx.fill(FLAME);
  ctx.restore();
}

/** The balls, each with a trail of its owner's colour and shape. */
export class Balls {
  /** By ball, oldest step first. @type {Map<number, TrailPoint[]>} */
  #trails = new Map();

  clear() {
    this.#trails.clear();
  }

  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Camera} camera
   * @param {Palette} palette
   * @param {Scene} scene
   * @param {number} seconds The scene's time.
   * @param {boolean} reducedMotion No trails.
   */
  draw(ctx, camera, palette, scene, seconds, reducedMotion) {
    const before = this.#trails;
    this.#trails = new Map();
    for (const { id, course, owner, traits } of scene.balls) {
      const radius = Math.max(traits.radius * camera.scale, camera.dot * LEAST_RADIUS) + camera.dot * 1.5;
      if (!reducedMotion) {
        const trail = extend(before.get(id) ?? [], {
          x: course.x,
          y: course.y,
          seconds,
          owner,
          hasShape: false,
        });
        this.#trails.set(id, trail);
        drawTrail(ctx, camera, palette, trail, radius, seconds);
      }
      const [x, y] = camera.place(course.x, course.y);
      const look = {
        x,
        y,
        radius,
        heading: camera.heading(course),
        owner,
        colour: palette.of(owner),
        traits,
      };
      drawBall(ctx, look, camera.dot, reducedMotion ? 0 : seconds * 60);
    }
  }
}

/** @type {(trail: TrailPoint[], step: TrailPoint) => TrailPoint[]} */
function extend(trail, step) {
  const last = trail.at(-1);
  if (last && step.seconds <= last.seconds) return trail;
  step.hasShape =
    !!last && Math.floor(step.seconds / SHAPE_SECONDS) > Math.floor(last.seconds / SHAPE_SECONDS);
  trail.push(step);
  while (step.seconds - trail[0].seconds > TRAIL_SECONDS) trail.shift();
  return trail;
}

/** @type {(ctx: CanvasRenderingContext2D, camera: Camera, palette: Palette, trail: TrailPoint[], radius: number, seconds: number) => void} */
function drawTrail(ctx, camera, palette, trail, radius, seconds) {
  ctx.beginPath();
  for (const { x, y } of trail) ctx.lineTo(...camera.place(x, y));
  ctx.globalAlpha = 0.16;
  ctx.strokeStyle = palette.of(trail.at(-1)?.owner);
  ctx.lineWidth = radius * 1.5;
  ctx.lineCap = ctx.lineJoin = 'round';
  ctx.stroke();
  for (const step of trail) {
    if (!step.hasShape || step.owner == null) continue;
    const left = Math.min(1, 1 - (seconds - step.seconds) / TRAIL_SECONDS);
    ctx.globalAlpha = Math.min(1, left * 2);
    ctx.fillStyle = palette.of(step.owner);
    fillSeatShape(ctx, step.owner, ...camera.place(step.x, step.y), radius * (0.3 + 0.6 * left));
  }
  ctx.globalAlpha = 1;
  ctx.lineCap = 'butt';
}
