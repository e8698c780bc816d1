/** @import { Scene } from '../../types/client' */
/** @import { Camera } from './camera.js' */
/** @import { Palette } from './palette.js' */

import { TURN } from './canvas.js';
import { INK, WHITE } from './palette.js';

/** In dots, from the ball's centre. */
const RING = 26;
const CHEVRONS = [48, 72, 96, 120];

/**
 * An arrow that shows where a waiting ball will go, and a ring that runs out in the last second before it does.
 * @param {CanvasRenderingContext2D} ctx
 * @param {{ x: number, y: number, heading: number, colour: string, secondsLeft: number }} serve
 * @param {number} dot
 */
export function drawServe(ctx, { x, y, heading, colour, secondsLeft }, dot) {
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

/** @type {(ctx: CanvasRenderingContext2D, camera: Camera, palette: Palette, scene: Scene, physicsHz: number) => void} */
export function drawServes(ctx, camera, palette, { balls, extras, tick }, physicsHz) {
  for (const serve of extras.serves) {
    const ball = balls.find(({ id }) => id === serve.id);
    if (!ball) continue;
    const [x, y] = camera.place(ball.course.x, ball.course.y);
    const colour = ball.owner == null ? WHITE : palette.of(ball.owner);
    const secondsLeft = (serve.at - tick) / physicsHz;
    drawServe(ctx, { x, y, heading: camera.heading(serve), colour, secondsLeft }, camera.dot);
  }
}
