/** @import { Player } from '../../types/wire' */
/** @import { Lens } from './lens.js' */

import { INK, WHITE, inkOf, stamp, write } from './inks.js';
import { rightward } from './lens.js';

const UNGUARDED = '#55525e';
/** How far in from its wall a player's name stands, as a share of the court. */
const NAME_DEPTH = 0.085;

/**
 * Runs `draw` with the origin in the middle of this seat's wall, as if that were the bottom one.
 * @type {(pen: CanvasRenderingContext2D, lens: Lens, seat: number, draw: () => void) => void}
 */
export function atWall(pen, lens, seat, draw) {
  pen.save();
  pen.translate(lens.middle, lens.middle);
  pen.rotate(lens.wallAngle(seat));
  pen.translate(0, lens.reach);
  draw();
  pen.restore();
}

/**
 * A seat's wall, shield and paddle.
 * @type {(pen: CanvasRenderingContext2D, lens: Lens, seat: number, player: Player | null) => void}
 */
export function drawSide(pen, lens, seat, player) {
  const { reach, wall, dot, scale, arena } = lens;
  const guarded = player && !player.standing.out;
  atWall(pen, lens, seat, () => {
    pen.beginPath();
    pen.moveTo(-reach - wall, wall);
    pen.lineTo(-reach, 0);
    pen.lineTo(reach, 0);
    pen.lineTo(reach + wall, wall);
    pen.fillStyle = guarded ? inkOf(seat) : UNGUARDED;
    pen.fill();
    pen.strokeStyle = INK;
    pen.lineWidth = dot * 2.5;
    pen.stroke();
    if (!guarded) return;

    if (player.standing.shield) {
      const step = reach / Math.ceil(reach / (dot * 30));
      pen.beginPath();
      for (let x = step - reach; x < reach; x += step * 2) pen.ellipse(x, 0, step, dot * 12, 0, Math.PI, 0);
      pen.globalAlpha = 0.4;
      pen.fill();
      pen.globalAlpha = 1;
      pen.stroke();
    }
    const x = (player.paddle.position - arena.size / 2) * scale * rightward(seat);
    const [length, depth] = [player.standing.length * scale, arena.paddle_depth * scale];
    pen.beginPath();
    pen.roundRect(x - length / 2, -depth, length, depth, [depth * 0.4, depth * 0.4, 0, 0]);
    pen.fill();
    pen.lineWidth = dot * 3;
    pen.stroke();
    pen.translate(x, -depth / 2);
    pen.rotate(-lens.wallAngle(seat));
    pen.fillStyle = WHITE;
    stamp(pen, seat, 0, 0, depth * 0.3);
  });
}

/**
 * Writes on the floor before a seat's wall, along it, and never upside down.
 * @type {(pen: CanvasRenderingContext2D, lens: Lens, seat: number, text: string) => void}
 */
export function drawName(pen, lens, seat, text) {
  atWall(pen, lens, seat, () => {
    pen.translate(0, -lens.reach * 2 * NAME_DEPTH);
    if (Math.cos(lens.wallAngle(seat)) < -0.5) pen.rotate(Math.PI);
    pen.fillStyle = '#1b1a2440';
    write(pen, text, 0, 0, lens.dot * 26, { widest: lens.reach * 1.3 });
  });
}
