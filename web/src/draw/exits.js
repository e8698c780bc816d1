/** @import { Camera } from './camera.js' */

import { circle, fillText } from './canvas.js';
import { PAPER, QUEST } from './palette.js';

/** @typedef {{ cell: number, label: string }} Exit The label is the level that it leads to. */

/**
 * Rings that draw inward, and under each row of them the name of where they lead.
 * @type {(ctx: CanvasRenderingContext2D, camera: Camera, exits: Exit[], seconds: number) => void}
 */
export function drawExits(ctx, camera, exits, seconds) {
  const radius = (camera.arena.cell * camera.scale) / 2;
  /** @type {{ label: string, left: number, right: number, bottom: number }[]} */
  const groups = [];
  ctx.strokeStyle = ctx.fillStyle = QUEST;
  for (const { cell, label } of exits) {
    const [x, y] = camera.cellCentre(cell);
    for (let ring = 0; ring < 3; ring++) {
      const inward = (seconds * 0.6 + (ring + 0.5) / 3) % 1;
      ctx.lineWidth = radius * 0.2 * Math.min(1, inward * 4) + 0.1;
      circle(ctx, x, y, radius * (1 - inward));
      ctx.stroke();
    }
    const near = radius * 5;
    const group = groups.find(
      (each) =>
        each.label === label &&
        x > each.left - near &&
        x < each.right + near &&
        Math.abs(y - each.bottom) < near,
    );
    if (!group) groups.push({ label, left: x, right: x, bottom: y });
    else
      [group.left, group.right, group.bottom] = [
        Math.min(group.left, x),
        Math.max(group.right, x),
        Math.max(group.bottom, y),
      ];
  }
  for (const { label, left, right, bottom } of groups) {
    fillText(ctx, label, (left + right) / 2, bottom + radius + camera.dot * 10, camera.dot * 17, {
      halo: PAPER,
    });
  }
}
