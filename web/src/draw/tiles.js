/** @import { CellKind } from '../../types/wire' */

import { fillText } from './canvas.js';
import { GOLD, INK, PAPER, QUEST, WHITE } from './palette.js';

/** A brick is darker the more life it has. */
const BRICK_COLOURS = ['#d5ccb8', '#b5ad9d', '#7c7772', '#615e60', '#4a4850', '#35333f', INK];

// Drawn in a square of 20 about the origin.
const KEY = new Path2D('M-1 0a3 3 0 1 0 0 .1M-1 0H7V3M3.5 0V2.5');
const GEM = new Path2D('M-4-5H4L7-1L0 6.5L-7-1Z');
const BELL = new Path2D('M-6.5 3.5L-4.5 1V-2a4.5 4.5 0 0 1 9 0V1l2 2.5zM-2 4.5a2 2 0 0 0 4 0');
const BARS = new Path2D('M-6.5-9V9M0-9V9M6.5-9V9M-10-4.5H10M-10 4.5H10');
const HATCH = new Path2D('M-10 0L0-10M-10 10L10-10M0 10L10 0');

/** @param {number} life */
export function brickColour(life) {
  return BRICK_COLOURS[Math.min(life, BRICK_COLOURS.length) - 1] ?? BRICK_COLOURS[0];
}

/**
 * Draws what stands in one cell. An exit moves, so it is not drawn here.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[]} box Left, top, width and height.
 * @param {number} life
 * @param {CellKind} kind
 */
export function drawTile(ctx, [left, top, width, height], life, { role, label }) {
  if (role === 'exit') return;
  ctx.save();
  ctx.transform(width / 20, 0, 0, height / 20, left + width / 2, top + height / 2);
  ctx.lineWidth = 2;
  if (role === 'gate') {
    ctx.strokeStyle = QUEST;
    ctx.lineCap = 'round';
    ctx.stroke(BARS);
  } else if (role === 'brick') {
    drawBrick(ctx, life, label?.toLowerCase());
  } else {
    ctx.fillStyle = INK;
    ctx.fillRect(-10, -10, 20, 20);
    ctx.strokeStyle = BRICK_COLOURS[4];
    ctx.stroke(HATCH);
  }
  ctx.restore();
}

/** @type {(ctx: CanvasRenderingContext2D, life: number, tag: string | undefined) => void} */
function drawBrick(ctx, life, tag) {
  const gold = tag?.includes('gold');
  ctx.fillStyle = gold ? GOLD : tag ? QUEST : brickColour(life);
  ctx.beginPath();
  ctx.roundRect(-9.3, -9.3, 18.6, 18.6, 3);
  ctx.fill();
  ctx.save();
  ctx.clip();
  ctx.fillStyle = '#0003';
  ctx.fillRect(-10, 7.3, 20, 3);
  ctx.restore();

  ctx.fillStyle = ctx.strokeStyle = tag || life > 2 ? WHITE : INK;
  if (!tag) {
    fillText(ctx, String(life), 0, 0, life > 99 ? 8 : 12);
    return;
  }
  ctx.save();
  // The emblem makes room for a number.
  if (life > 1) ctx.transform(0.75, 0, 0, 0.75, -2, -3);
  if (gold || tag.includes('gem')) {
    ctx.fill(GEM);
  } else if (tag.includes('alarm')) {
    ctx.fill(BELL);
  } else if (tag.includes('key')) {
    ctx.stroke(KEY);
  } else {
    fillText(ctx, [...tag][0].toUpperCase(), 0, 0, 12);
  }
  ctx.restore();
  if (life > 1) {
    ctx.fillStyle = PAPER;
    fillText(ctx, String(life), 4.5, 4, 9, { widest: 9 });
  }
}
