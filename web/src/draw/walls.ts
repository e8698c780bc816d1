// What each seat has at its wall: the goal, the shield, the name and the paddle.

import type { Player } from '../../types/wire';
import { type Camera, rightward } from './camera.js';
import { circle, fillSeatShape, fillText } from './canvas.js';
import { INK, WHITE } from './palette.js';

const UNGUARDED = '#55525e';
/** How far in from its wall a player's name stands, as a share of the court. */
const NAME_DEPTH = 0.085;

/** Runs `draw` with the origin in the middle of this seat's wall, as if that were the bottom one. */
export function atWall(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, draw: () => void) {
  ctx.save();
  ctx.translate(camera.middle, camera.middle);
  ctx.rotate(camera.wallAngle(seat));
  ctx.translate(0, camera.reach);
  draw();
  ctx.restore();
}

/** A seat's wall and shield. Its goal is in the seat's colour, and whatever costs nothing to strike is grey. */
export function drawWall(
  ctx: CanvasRenderingContext2D,
  camera: Camera,
  seat: number,
  player: Player | null,
  colour: string,
) {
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

/** Writes on the floor before a seat's wall, along it, and never upside down. */
export function drawName(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, text: string) {
  atWall(ctx, camera, seat, () => {
    ctx.translate(0, -camera.reach * 2 * NAME_DEPTH);
    if (Math.cos(camera.wallAngle(seat)) < -0.5) ctx.rotate(Math.PI);
    ctx.fillStyle = '#1b1a2440';
    fillText(ctx, text, 0, 0, camera.dot * 26, { widest: camera.reach * 1.3 });
  });
}

const SPENT = '#b5ad9d';

interface PaddleLook {
  colour: string;
  swing?: { phase: string; share: number };
  /** A swing's, in position units. */
  reach?: number;
}

/** A swing shows as a wave out to its reach. A paddle that recovers is grey, and its colour returns from the middle. */
export function drawPaddle(
  ctx: CanvasRenderingContext2D,
  camera: Camera,
  seat: number,
  { paddle, standing }: Player,
  { colour, swing, reach = 0 }: PaddleLook,
) {
  const { dot, scale, arena } = camera;
  const [length, depth] = [standing.length * scale, arena.paddle_depth * scale];
  const outline = (margin: number) => {
    const radius = depth * 0.4 + margin;
    ctx.beginPath();
    ctx.roundRect(-length / 2 - margin, -depth - margin, length + 2 * margin, depth + margin, [
      radius,
      radius,
      0,
      0,
    ]);
  };
  atWall(ctx, camera, seat, () => {
    ctx.translate((paddle.position - arena.size / 2) * scale * rightward(seat), 0);
    ctx.fillStyle = ctx.strokeStyle = colour;
    if (swing?.phase === 'swinging') {
      outline(reach * scale * (1 - 0.6 * (1 - swing.share) ** 4));
      ctx.globalAlpha = 0.5 - 0.3 * swing.share;
      ctx.fill();
      ctx.globalAlpha = 1;
      ctx.lineWidth = dot * (6 - 4 * swing.share);
      ctx.stroke();
    }
    outline(0);
    if (swing?.phase === 'recovering') {
      ctx.save();
      ctx.fillStyle = SPENT;
      ctx.fill();
      ctx.clip();
      ctx.fillStyle = colour;
      ctx.fillRect((-length * swing.share) / 2, 0, length * swing.share, -depth);
      ctx.restore();
    } else {
      ctx.fill();
    }
    ctx.strokeStyle = INK;
    ctx.lineWidth = dot * 3;
    ctx.stroke();
    ctx.translate(0, -depth / 2);
    ctx.rotate(-camera.wallAngle(seat));
    ctx.fillStyle = WHITE;
    fillSeatShape(ctx, seat, 0, 0, depth * 0.3);
  });
}
