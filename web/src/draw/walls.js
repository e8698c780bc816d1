/** @import { Player } from '../../types/wire' */
/** @import { Camera } from './camera.js' */

import { rightward } from './camera.js';
import { fillSeatShape, fillText } from './canvas.js';
import { INK, WHITE, seatColour } from './palette.js';

const UNGUARDED = '#55525e';
/** How far in from its wall a player's name stands, as a share of the court. */
const NAME_DEPTH = 0.085;

/**
 * Runs `draw` with the origin in the middle of this seat's wall, as if that were the bottom one.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, draw: () => void) => void}
 */
export function atWall(ctx, camera, seat, draw) {
  ctx.save();
  ctx.translate(camera.middle, camera.middle);
  ctx.rotate(camera.wallAngle(seat));
  ctx.translate(0, camera.reach);
  draw();
  ctx.restore();
}

/**
 * A seat's wall, shield and paddle.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, player: Player | null) => void}
 */
export function drawSide(ctx, camera, seat, player) {
  const { reach, wall, dot, scale, arena } = camera;
  const guarded = player && !player.standing.out;
  atWall(ctx, camera, seat, () => {
    ctx.beginPath();
    ctx.moveTo(-reach - wall, wall);
    ctx.lineTo(-reach, 0);
    ctx.lineTo(reach, 0);
    ctx.lineTo(reach + wall, wall);
    ctx.fillStyle = guarded ? seatColour(seat) : UNGUARDED;
    ctx.fill();
    ctx.strokeStyle = INK;
    ctx.lineWidth = dot * 2.5;
    ctx.stroke();
    if (!guarded) return;

    if (player.standing.shield) {
      const step = reach / Math.ceil(reach / (dot * 30));
      ctx.beginPath();
      for (let x = step - reach; x < reach; x += step * 2) ctx.ellipse(x, 0, step, dot * 12, 0, Math.PI, 0);
      ctx.globalAlpha = 0.4;
      ctx.fill();
      ctx.globalAlpha = 1;
      ctx.stroke();
    }
    const x = (player.paddle.position - arena.size / 2) * scale * rightward(seat);
    const [length, depth] = [player.standing.length * scale, arena.paddle_depth * scale];
    ctx.beginPath();
    ctx.roundRect(x - length / 2, -depth, length, depth, [depth * 0.4, depth * 0.4, 0, 0]);
    ctx.fill();
    ctx.lineWidth = dot * 3;
    ctx.stroke();
    ctx.translate(x, -depth / 2);
    ctx.rotate(-camera.wallAngle(seat));
    ctx.fillStyle = WHITE;
    fillSeatShape(ctx, seat, 0, 0, depth * 0.3);
  });
}

/**
 * Writes on the floor before a seat's wall, along it, and never upside down.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, text: string) => void}
 */
export function drawName(ctx, camera, seat, text) {
  atWall(ctx, camera, seat, () => {
    ctx.translate(0, -camera.reach * 2 * NAME_DEPTH);
    if (Math.cos(camera.wallAngle(seat)) < -0.5) ctx.rotate(Math.PI);
    ctx.fillStyle = '#1b1a2440';
    fillText(ctx, text, 0, 0, camera.dot * 26, { widest: camera.reach * 1.3 });
  });
}
