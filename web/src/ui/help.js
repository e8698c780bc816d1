// The pictures in "How to play" come from the court's own drawing code, so they cannot differ from it.

import { drawBall } from '../draw/balls.js';
import { BOTTOM, Camera } from '../draw/camera.js';
import { contextOf } from '../draw/canvas.js';
import { drawExits } from '../draw/exits.js';
import { drawTile } from '../draw/tiles.js';
import { drawSide } from '../draw/walls.js';
import { openDialog } from './dialogs.js';
import { byId } from './dom.js';

const SIDE = 144;
const BOX = [24, 24, 96, 96];

/** @typedef {(ctx: CanvasRenderingContext2D) => void} Picture */

/** @type {(traits: object, radius?: number, x?: number, y?: number) => Picture} */
function ball(traits, radius = 26, x = SIDE / 2, y = SIDE / 2) {
  return (ctx) => drawBall(ctx, { x, y, radius, heading: -0.8, owner: BOTTOM, traits }, 2.4, 0);
}

/** @param {number} cells */
function camera(cells) {
  const arena = { size: 100, unit: 1, cell: 100 / cells, cells, paddle_depth: 24 };
  return Object.assign(new Camera(arena, BOTTOM, SIDE), { dot: 1.6, wall: 8 });
}

/** @type {(length: number, shield: boolean) => Picture} */
function paddle(length, shield) {
  const player = {
    score: 0,
    paddle: { position: 50, velocity: 0 },
    standing: { length, shield, out: false },
  };
  return (ctx) => {
    ctx.translate(0, -40);
    drawSide(ctx, camera(1), BOTTOM, player);
  };
}

/** @type {Record<string, Picture[]>} */
const PICTURES = {
  brick: [(ctx) => drawTile(ctx, BOX, 5, { role: 'brick' })],
  save: [paddle(56, false), ball({}, 16, 84, 70)],
  goal: [ball({})],
  extra: [ball({}, 22, 46, 92), ball({}, 22, 98, 52)],
  heavy: [ball({ mass: 3 }, 42)],
  fast: [ball({ fast: true }, 24, 96, 46)],
  phasing: [ball({ phasing_until: 0 })],
  wide: [paddle(94, false)],
  shield: [paddle(40, true)],
  key: [(ctx) => drawTile(ctx, BOX, 1, { role: 'brick', label: 'key' })],
  gate: [(ctx) => drawTile(ctx, BOX, 1, { role: 'gate' })],
  exit: [(ctx) => drawExits(ctx, camera(1), [{ cell: 0, label: '' }], 0.2)],
};

export function openHelp() {
  const dialog = byId('help', HTMLDialogElement);
  for (const canvas of dialog.querySelectorAll('canvas')) {
    canvas.width = canvas.height = SIDE;
    for (const draw of PICTURES[canvas.className]) draw(contextOf(canvas));
  }
  openDialog(dialog);
}
