/** @import { CellKind } from '../../types/wire' */

import { GOLD, INK, PAPER, QUEST, WHITE, write } from './inks.js';

/** A brick is darker the more life it has. */
const BRICK_INKS = ['#d5ccb8', '#b5ad9d', '#7c7772', '#615e60', '#4a4850', '#35333f', INK];

// Drawn in a square of 20 about the origin.
const KEY = new Path2D('M-1 0a3 3 0 1 0 0 .1M-1 0H7V3M3.5 0V2.5');
const GEM = new Path2D('M-4-5H4L7-1L0 6.5L-7-1Z');
const BELL = new Path2D('M-6.5 3.5L-4.5 1V-2a4.5 4.5 0 0 1 9 0V1l2 2.5zM-2 4.5a2 2 0 0 0 4 0');
const BARS = new Path2D('M-6.5-9V9M0-9V9M6.5-9V9M-10-4.5H10M-10 4.5H10');
const HATCH = new Path2D('M-10 0L0-10M-10 10L10-10M0 10L10 0');

/** @param {number} life */
export function brickInk(life) {
  return BRICK_INKS[Math.min(life, BRICK_INKS.length) - 1] ?? BRICK_INKS[0];
}

/**
 * Draws what stands in one cell. An exit moves, so it is not drawn here.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} box Left, top, width and height.
 * @param {number} life
 * @param {CellKind} kind
 */
export function drawTile(pen, [left, top, width, height], life, { role, label }) {
  if (role === 'exit') return;
  pen.save();
  pen.transform(width / 20, 0, 0, height / 20, left + width / 2, top + height / 2);
  pen.lineWidth = 2;
  if (role === 'gate') {
    pen.strokeStyle = QUEST;
    pen.lineCap = 'round';
    pen.stroke(BARS);
  } else if (role === 'brick') {
    drawBrick(pen, life, label?.toLowerCase());
  } else {
    pen.fillStyle = INK;
    pen.fillRect(-10, -10, 20, 20);
    pen.strokeStyle = BRICK_INKS[4];
    pen.stroke(HATCH);
  }
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, life: number, tag: string | undefined) => void} */
function drawBrick(pen, life, tag) {
  const gold = tag?.includes('gold');
  pen.fillStyle = gold ? GOLD : tag ? QUEST : brickInk(life);
  pen.beginPath();
  pen.roundRect(-9.3, -9.3, 18.6, 18.6, 3);
  pen.fill();
  pen.save();
  pen.clip();
  pen.fillStyle = '#0003';
  pen.fillRect(-10, 7.3, 20, 3);
  pen.restore();

  pen.fillStyle = pen.strokeStyle = tag || life > 2 ? WHITE : INK;
  if (!tag) {
    write(pen, String(life), 0, 0, life > 99 ? 8 : 12);
    return;
  }
  pen.save();
  // The emblem makes room for a number.
  if (life > 1) pen.transform(0.75, 0, 0, 0.75, -2, -3);
  if (gold || tag.includes('gem')) {
    pen.fill(GEM);
  } else if (tag.includes('alarm')) {
    pen.fill(BELL);
  } else if (tag.includes('key')) {
    pen.stroke(KEY);
  } else {
    write(pen, [...tag][0].toUpperCase(), 0, 0, 12);
  }
  pen.restore();
  if (life > 1) {
    pen.fillStyle = PAPER;
    write(pen, String(life), 4.5, 4, 9, { widest: 9 });
  }
}
