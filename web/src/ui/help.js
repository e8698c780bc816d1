// The pictures in "How to play" come from the court's own drawing code, so they cannot differ from it.

import { drawBall, drawServe } from '../draw/balls.js';
import { BOTTOM, Camera } from '../draw/camera.js';
import { contextOf } from '../draw/canvas.js';
import { drawExits, drawTile } from '../draw/floor.js';
import { drawPaddle, drawWall } from '../draw/walls.js';
import { Palette } from '../draw/palette.js';
import { drawPickup } from '../draw/pickups.js';
import { SMASHED } from '../net/smash.js';
import { openDialog } from './dialogs.js';
import { byId } from './dom.js';

const SIDE = 144;
const BOX = [24, 24, 96, 96];
const colour = new Palette({}).of(BOTTOM);

/** @typedef {(ctx: CanvasRenderingContext2D) => void} Picture */

/** @type {(traits: object, radius?: number, x?: number, y?: number, owner?: number) => Picture} */
function ball(traits, radius = 26, x = SIDE / 2, y = SIDE / 2, owner = BOTTOM) {
  return (ctx) => drawBall(ctx, { x, y, radius, heading: -0.8, owner, colour, traits }, 2.4, 0);
}

function camera(corner = 0) {
  const arena = { size: 100, unit: 1, cell: 100, cells: 1, paddle_depth: 26, corner };
  return Object.assign(new Camera(arena, BOTTOM, SIDE), { dot: 1.6, wall: 14, reach: 54, scale: 1.08 });
}

const PLAYER = {
  score: 0,
  paddle: { position: 50, velocity: 0 },
  standing: { length: 84, shield: false, out: false },
};

/** @type {(phase?: string) => Picture} */
function paddle(phase = 'ready') {
  return (ctx) =>
    drawPaddle(ctx, camera(), BOTTOM, PLAYER, { colour, swing: { phase, share: 0.5 }, reach: 14 });
}

/** @type {(kind: string) => Picture[]} */
const pickup = (kind) => [(ctx) => drawPickup(ctx, kind, SIDE / 2, SIDE / 2, 44, 0)];

/** @type {Record<string, Picture[]>} */
const PICTURES = {
  save: [paddle(), ball({}, 16, 84, 70)],
  smash: [paddle('swinging'), ball({ phasing_until: SMASHED }, 13, 108, 34)],
  recover: [paddle('recovering')],
  serve: [
    (ctx) => drawServe(ctx, { x: 38, y: 106, heading: -0.8, colour, secondsLeft: 0.7 }, 1),
    ball({}, 15, 38, 106),
  ],
  goal: [(ctx) => drawWall(ctx, camera(14), BOTTOM, PLAYER, colour), ball({}, 16, 76, 96)],
  brick: [(ctx) => drawTile(ctx, BOX, 5, { role: 'brick' })],
  allies: [ball({}, 26, 44, 94), ball({}, 26, 100, 50, 0)],
  wide: pickup('wide'),
  shield: pickup('shield'),
  extra_ball: pickup('extra_ball'),
  narrow: pickup('narrow'),
  heavy: [ball({ mass: 3 }, 42)],
  fast: [ball({ fast: true }, 24, 96, 46)],
  phasing: [ball({ phasing_until: 0 })],
  key: [(ctx) => drawTile(ctx, BOX, 1, { role: 'brick', label: 'key' })],
  gate: [(ctx) => drawTile(ctx, BOX, 1, { role: 'gate' })],
  exit: [(ctx) => drawExits(ctx, camera(), [{ cell: 0, label: '' }], 0.2)],
};

export function openHelp() {
  const dialog = byId('help', HTMLDialogElement);
  for (const canvas of dialog.querySelectorAll('canvas')) {
    canvas.width = canvas.height = SIDE;
    for (const draw of PICTURES[canvas.className]) draw(contextOf(canvas));
  }
  openDialog(dialog);
}
