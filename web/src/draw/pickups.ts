import type { MatchSetup } from '../net/scene.js';
import type { Pickup } from '../../types/wire';
import type { Camera } from './camera.js';
import { TURN } from './canvas.js';
import { INK, QUEST, WHITE } from './palette.js';

/** A pickup is never drawn smaller than this, in dots. */
const LEAST_RADIUS = 17;
const SPIKES = 10;

/** In a square of 20 about the origin. */
const EMBLEMS: Record<string, Path2D> = {
  wide: new Path2D('M-6 0H6M-3-3.2-6.2 0-3 3.2M3-3.2 6.2 0 3 3.2'),
  narrow: new Path2D('M-5-3.2-1.8 0-5 3.2M5-3.2 1.8 0 5 3.2'),
  shield: new Path2D('M0-5.5 5-4Q5 3 0 6-5 3-5-4Z'),
  extra_ball: new Path2D('M0-5V5M-5 0H5'),
};

/** A prize is a violet tile and a trap a black star, so that neither is taken for a ball or for the other. */
export function drawPickup(
  ctx: CanvasRenderingContext2D,
  kind: string,
  x: number,
  y: number,
  radius: number,
  spin: number,
) {
  const trap = kind === 'narrow';
  ctx.save();
  ctx.transform(radius / 10, 0, 0, radius / 10, x, y);
  ctx.beginPath();
  for (let corner = 0; trap && corner < SPIKES * 2; corner++) {
    const [angle, distance] = [spin + (corner * TURN) / SPIKES / 2, corner % 2 ? 8.5 : 13];
    ctx.lineTo(Math.cos(angle) * distance, Math.sin(angle) * distance);
  }
  if (!trap) ctx.roundRect(-9.5, -9.5, 19, 19, 6);
  ctx.closePath();
  ctx.lineCap = ctx.lineJoin = 'round';
  ctx.strokeStyle = WHITE;
  ctx.lineWidth = 3;
  ctx.stroke();
  ctx.fillStyle = trap ? INK : QUEST;
  ctx.fill();
  ctx.lineWidth = 2.2;
  if (EMBLEMS[kind]) ctx.stroke(EMBLEMS[kind]);
  ctx.restore();
}

/** A player's own pickups have a dotted line to where they will land, and other players' are faint. */
export function drawPickups(
  ctx: CanvasRenderingContext2D,
  camera: Camera,
  { rules, seat: ownSeat }: MatchSetup,
  pickups: Pickup[],
  spin: number,
) {
  const radius = Math.max((rules.pickup_radius ?? 0) * camera.scale, camera.dot * LEAST_RADIUS);
  for (const { kind, seat, course } of pickups) {
    // A run's layer draws those.
    if (kind === 'bolt') continue;
    const [x, y] = camera.place(course.x, course.y);
    if (seat === ownSeat) {
      ctx.beginPath();
      ctx.moveTo(...camera.wallPoint(seat, seat % 2 ? course.x : course.y, 0));
      ctx.lineTo(x, y);
      ctx.globalAlpha = 0.45;
      ctx.strokeStyle = kind === 'narrow' ? INK : QUEST;
      ctx.lineWidth = camera.dot * 3;
      ctx.setLineDash([camera.dot * 4, camera.dot * 9]);
      ctx.stroke();
      ctx.setLineDash([]);
    }
    ctx.globalAlpha = ownSeat == null || seat === ownSeat ? 1 : 0.5;
    drawPickup(ctx, kind, x, y, radius, spin);
  }
  ctx.globalAlpha = 1;
}
