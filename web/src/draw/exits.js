/** @import { Lens } from './lens.js' */

import { PAPER, QUEST, circle, write } from './inks.js';

/** @typedef {{ cell: number, label: string }} Exit The label is the level that it leads to. */

/**
 * Rings that draw inward, and under each row of them the name of where they lead.
 * @type {(pen: CanvasRenderingContext2D, lens: Lens, exits: Exit[], seconds: number) => void}
 */
export function drawExits(pen, lens, exits, seconds) {
  const radius = (lens.arena.cell * lens.scale) / 2;
  /** @type {{ label: string, left: number, right: number, bottom: number }[]} */
  const groups = [];
  pen.strokeStyle = pen.fillStyle = QUEST;
  for (const { cell, label } of exits) {
    const [x, y] = lens.cellCentre(cell);
    for (let ring = 0; ring < 3; ring++) {
      const inward = (seconds * 0.6 + (ring + 0.5) / 3) % 1;
      pen.lineWidth = radius * 0.2 * Math.min(1, inward * 4) + 0.1;
      circle(pen, x, y, radius * (1 - inward));
      pen.stroke();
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
    write(pen, label, (left + right) / 2, bottom + radius + lens.dot * 10, lens.dot * 17, { halo: PAPER });
  }
}
