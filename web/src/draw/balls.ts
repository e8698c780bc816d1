import type { Scene } from '../net/scene.js';
import type { BallTraits } from '../../types/wire';
import type { Camera } from './camera.js';
import { INK, type Palette, WHITE } from './palette.js';
import { isSmashed } from '../net/smash.js';
import { TURN, circle, fillSeatShape } from './canvas.js';

const TRAIL_SECONDS = 0.3;
/** The time between two of the owner's shapes in a trail. */
const SHAPE_SECONDS = 0.085;
/** A ball is never drawn smaller than this, in dots. */
const LEAST_RADIUS = 8;
/** Around a ball of radius 1 that flies along x. */
const FLAME = new Path2D('M0-1.5A1.5 1.5 0 0 1 0 1.5L-3.8 1.3-2.8.6-6.5 0-2.8-.6-3.8-1.3Z');

type TrailPoint = {
  x: number;
  y: number;
  seconds: number;
  owner: number | null | undefined;
  hasShape: boolean;
};

/** What a frame is drawn on, from where, and in which colours. */
type Easel = { ctx: CanvasRenderingContext2D; camera: Camera; palette: Palette };

interface BallLook {
  x: number;
  y: number;
  radius: number;
  /** In radians. */
  heading: number;
  owner?: number | null;
  /** The owner's. */
  colour: string;
  traits: Partial<BallTraits>;
}

/** @param spin Turns a phasing ball's outline. */
export function drawBall(ctx: CanvasRenderingContext2D, look: BallLook, dot: number, spin: number) {
  const { x, y, radius, heading, owner, colour, traits } = look;
  const phasing = traits.phasing_until != null && !isSmashed(traits);
  const heavy = (traits.mass ?? 1) > 1;
  ctx.strokeStyle = INK;
  ctx.lineWidth = dot * 2;
  if (isSmashed(traits)) drawFlame(ctx, look);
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

function drawFlame(ctx: CanvasRenderingContext2D, { x, y, radius, heading, colour }: BallLook) {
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
  /** By ball, oldest step first. */
  #trails = new Map<number, TrailPoint[]>();

  clear() {
    this.#trails.clear();
  }

  /**
   * @param seconds The scene's time.
   * @param reducedMotion No trails.
   */
  draw(easel: Easel, scene: Scene, seconds: number, reducedMotion: boolean) {
    const { ctx, camera, palette } = easel;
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
        drawTrail(easel, trail, radius, seconds);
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
      // In a run, missing a spare ball costs nothing.
      ctx.globalAlpha = scene.extras.builds && !traits.permanent ? 0.45 : 1;
      drawBall(ctx, look, camera.dot, reducedMotion ? 0 : seconds * 60);
      ctx.globalAlpha = 1;
    }
  }
}

function extend(trail: TrailPoint[], step: TrailPoint): TrailPoint[] {
  const last = trail.at(-1);
  if (last && step.seconds <= last.seconds) return trail;
  step.hasShape =
    !!last && Math.floor(step.seconds / SHAPE_SECONDS) > Math.floor(last.seconds / SHAPE_SECONDS);
  trail.push(step);
  while (step.seconds - trail[0].seconds > TRAIL_SECONDS) trail.shift();
  return trail;
}

function drawTrail({ ctx, camera, palette }: Easel, trail: TrailPoint[], radius: number, seconds: number) {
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

/** In dots, from the ball's centre. */
const RING = 26;
const CHEVRONS = [48, 72, 96, 120];

type ServeLook = Pick<BallLook, 'x' | 'y' | 'heading' | 'colour'> & { secondsLeft: number };

/** An arrow that shows where a waiting ball will go, and a ring that runs out in the last second before it does. */
export function drawServe(
  ctx: CanvasRenderingContext2D,
  { x, y, heading, colour, secondsLeft }: ServeLook,
  dot: number,
) {
  ctx.save();
  ctx.transform(dot, 0, 0, dot, x, y);
  ctx.rotate(heading);
  ctx.beginPath();
  ctx.arc(0, 0, RING, 0, TURN * Math.max(0, Math.min(1, secondsLeft)));
  for (const tip of CHEVRONS) {
    ctx.moveTo(tip - 10, -10);
    ctx.lineTo(tip, 0);
    ctx.lineTo(tip - 10, 10);
  }
  ctx.lineCap = ctx.lineJoin = 'round';
  // The outline keeps it clear over bricks.
  Object.assign(ctx, { strokeStyle: INK, lineWidth: 9 }).stroke();
  Object.assign(ctx, { strokeStyle: colour, lineWidth: 5 }).stroke();
  ctx.restore();
}

export function drawServes(
  { ctx, camera, palette }: Easel,
  { balls, extras, tick }: Scene,
  physicsHz: number,
) {
  for (const serve of extras.serves) {
    const ball = balls.find(({ id }) => id === serve.id);
    if (!ball) continue;
    const [x, y] = camera.place(ball.course.x, ball.course.y);
    const colour = ball.owner == null ? WHITE : palette.of(ball.owner);
    const secondsLeft = (serve.at - tick) / physicsHz;
    drawServe(ctx, { x, y, heading: camera.heading(serve), colour, secondsLeft }, camera.dot);
  }
}
