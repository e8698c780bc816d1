/** @import { Player } from '../../types/wire' */
/** @import { Camera } from './camera.js' */

import { rightward } from './camera.js';
import { fillSeatShape } from './canvas.js';
import { INK, WHITE } from './palette.js';
import { atWall } from './walls.js';

const SPENT = '#b5ad9d';

/**
 * @typedef {object} PaddleLook
 * @property {string} colour
 * @property {{ phase: string, share: number }} [swing]
 * @property {number} [reach] A swing's, in position units.
 */

/**
 * A swing shows as a wave out to its reach. A paddle that recovers is grey, and its colour returns from the middle.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, seat: number, player: Player, look: PaddleLook) => void}
 */
export function drawPaddle(ctx, camera, seat, { paddle, standing }, { colour, swing, reach = 0 }) {
  const { dot, scale, arena } = camera;
  const [length, depth] = [standing.length * scale, arena.paddle_depth * scale];
  /** @type {(margin: number) => void} */
  const outline = (margin) => {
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
