/** @import { Player } from '../../types/wire' */
/** @import { Camera } from './camera.js' */

import { circle, fillText } from './canvas.js';
import { INK, WHITE } from './palette.js';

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
 * A seat's wall and shield. Its goal is in the seat's colour, and whatever costs nothing to strike is grey.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, player: Player | null, colour: string) => void}
 */
export function drawWall(ctx, camera, seat, player, colour) {
  const { reach, wall, dot, scale, arena } = camera;
  const guarded = player && !player.standing.out;
  const post = reach - (arena.corner ?? 0) * scale;
  atWall(ctx, camera, seat, () => {
    ctx.beginPath();
    ctx.moveTo(-reach - wall, wall);
    ctx.lineTo(-reach, 0);
    ctx.lineTo(reach, 0);
    ctx.lineTo(reach + wall, wall);
    ctx.fillStyle = guarded && !arena.corner ? colour : UNGUARDED;
    ctx.fill();
    ctx.fillStyle = colour;
    if (guarded && arena.corner) ctx.fillRect(-post, 0, post * 2, wall);
    ctx.strokeStyle = INK;
    ctx.lineWidth = dot * 2.5;
    ctx.stroke();
    if (!guarded) return;

    if (arena.corner) {
      ctx.globalAlpha = 0.16;
      ctx.fillRect(-post, 0, post * 2, -arena.paddle_depth * scale);
      ctx.globalAlpha = 1;
    }
    if (player.standing.shield) {
      const step = post / Math.ceil(post / (dot * 30));
      ctx.beginPath();
      for (let x = step - post; x < post; x += step * 2) ctx.ellipse(x, 0, step, dot * 12, 0, Math.PI, 0);
      ctx.globalAlpha = 0.4;
      ctx.fill();
      ctx.globalAlpha = 1;
      ctx.stroke();
    }
    if (!arena.corner) return;
    ctx.fillStyle = WHITE;
    for (const x of [-post, post]) {
      circle(ctx, x, wall * 0.3, wall * 0.6);
      ctx.fill();
      ctx.stroke();
    }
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
