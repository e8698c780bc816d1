// The boss, and the bolts that it shoots.

import type { GameOver, Grid } from '../../../types/wire';
import { BOTTOM, Camera } from '../../draw/camera.js';
import { TURN, contextOf, fillText } from '../../draw/canvas.js';
import type { Frame } from '../../draw/effects.js';
import { drawTile } from '../../draw/floor.js';
import { INK, PAPER, Palette, WHITE } from '../../draw/palette.js';
import { drawPaddle } from '../../draw/walls.js';
import { BOSS_KIND } from '../../net/perks.js';
import { playerAtRest } from '../../net/view.js';
import type { SeenMatch } from '../live-match.js';
import { DANGER } from './emblem.js';

const HURT_MS = 140;
const ROAR_MS = 450;
/** It takes about this long to follow its cells, which move a whole cell at a time. */
const GLIDE_MS = 45;

// A face is drawn in a square of 20 about the origin.
const FACES = [
  { colour: '#7b2fb5', eyes: [-4.2, 4.2], crest: new Path2D('M-9-8-10.5-14-4-9.5ZM9-8 10.5-14 4-9.5Z') },
  { colour: '#0d7d8c', eyes: [0], crest: new Path2D('M-7-9-6-13-3-9 0-14 3-9 6-13 7-9Z') },
  {
    colour: '#a3123f',
    eyes: [-5.6, 0, 5.6],
    crest: new Path2D('M-8-9-9-14.5-4.5-11.5 0-15 4.5-11.5 9-14.5 8-9Z'),
  },
];
const BROW = new Path2D('M-8-7.8 0-5 8-7.8');
const TEETH = new Path2D('M-6 0-4.5 2.2-3 0-1.5 2.2 0 0 1.5 2.2 3 0 4.5 2.2 6 0Z');
/** It flies along x. */
const BOLT = new Path2D('M13 0 2-8 3-3-9-7-4 0-9 7 3 3 2 8Z');

interface Look {
  x: number;
  y: number;
  side: number;
  /** Which of the run's bosses it is. */
  rank: number;
  /** The angle that it looks at. */
  gaze: number;
  isHurt: boolean;
  isRoaring: boolean;
}

/** A rounded box about a point. */
function box(x: number, y: number, width: number, height: number, radius: number) {
  const path = new Path2D();
  path.roundRect(x - width / 2, y - height / 2, width, height, radius);
  return path;
}

function drawCreature(ctx: CanvasRenderingContext2D, { x, y, side, rank, gaze, isHurt, isRoaring }: Look) {
  const { colour, eyes, crest } = FACES[rank % FACES.length];
  const paint = (fill: string, path: Path2D) => {
    ctx.fillStyle = fill;
    ctx.fill(path);
    ctx.stroke(path);
  };
  ctx.save();
  ctx.transform(side / 20, 0, 0, side / 20, x, y);
  Object.assign(ctx, { strokeStyle: INK, lineWidth: 0.7, lineJoin: 'round', lineCap: 'round' });
  paint('#ffb400', crest);
  paint(isHurt ? '#ffc4d6' : colour, box(0, 0, 20, 20, 2.5));
  const eye = 10.4 - eyes.length * 1.8;
  for (const across of eyes) {
    const pupil = eye * (isHurt ? 0.15 : 0.35);
    paint(WHITE, box(across, -2.4, eye, eye, eye));
    paint(
      INK,
      box(across + (Math.cos(gaze) * eye) / 5, -2.4 + (Math.sin(gaze) * eye) / 5, pupil, pupil, pupil),
    );
  }
  const jaw = isRoaring ? 5.6 : 3.2;
  paint(isRoaring ? DANGER : INK, box(0, 3 + jaw / 2, 13, jaw, 1.2));
  ctx.lineWidth = 1.7;
  ctx.stroke(BROW);
  ctx.translate(0, 3);
  ctx.lineWidth = 0.3;
  paint(WHITE, TEETH);
  ctx.restore();
}

function drawBolt(ctx: CanvasRenderingContext2D, [x, y]: number[], heading: number, radius: number) {
  ctx.save();
  ctx.transform(radius / 10, 0, 0, radius / 10, x, y);
  ctx.rotate(heading);
  Object.assign(ctx, { fillStyle: DANGER, strokeStyle: INK, lineWidth: 1.8, lineJoin: 'round' });
  ctx.fill(BOLT);
  ctx.stroke(BOLT);
  ctx.restore();
}

/** A bolt that is meant for the player has a dotted line to where it will land. */
export function drawBolts({ ctx, camera, scene, setup }: Frame) {
  const { dot, arena } = camera;
  for (const { kind, seat, course } of scene.extras.pickups) {
    if (kind !== 'bolt') continue;
    const { x, y, vx, vy } = course;
    const at = camera.place(x, y);
    const [across, speed] = seat % 2 ? [y, vy] : [x, vx];
    const ticks = ((speed > 0 ? arena.size : 0) - across) / speed;
    if (seat === setup.seat) {
      ctx.beginPath();
      ctx.moveTo(...camera.place(x + vx * ticks, y + vy * ticks));
      ctx.lineTo(...at);
      Object.assign(ctx, { strokeStyle: DANGER, lineWidth: dot * 3 }).setLineDash([dot * 8, dot * 8]);
      ctx.stroke();
      ctx.setLineDash([]);
    }
    drawBolt(
      ctx,
      at,
      camera.heading(course),
      Math.max((setup.rules.pickup_radius ?? 0) * camera.scale, dot * 19),
    );
  }
}

/** Paints over the boss's cells, which the floor has drawn as bricks, and gives their middle and their side. */
function clearBody(ctx: CanvasRenderingContext2D, camera: Camera, { kind }: Grid) {
  const corners = [kind.indexOf(BOSS_KIND), kind.lastIndexOf(BOSS_KIND)];
  if (corners[0] < 0) return null;
  const [[x1, y1], [x2, y2]] = corners.map((cell) => camera.cellCentre(cell));
  const [x, y, side] = [(x1 + x2) / 2, (y1 + y2) / 2, Math.abs(x2 - x1) + camera.arena.cell * camera.scale];
  ctx.fillStyle = PAPER;
  ctx.fillRect(x - side / 2, y - side / 2, side, side);
  return { x, y, side };
}

/** Puts the boss on the poster of a run that has ended on its board. */
export function drawPosterBoss(
  canvas: HTMLCanvasElement,
  { setup, grid }: SeenMatch,
  { run, won }: GameOver,
) {
  const ctx = contextOf(canvas);
  const body = clearBody(ctx, new Camera(setup.arena, setup.seat ?? BOTTOM, canvas.width), grid);
  if (!body || !run) return;
  const rank = Math.max(0, setup.rules.run!.bosses.indexOf(Math.min(run.depth, run.boards - 1)));
  drawCreature(ctx, { ...body, rank, gaze: TURN / 4, isHurt: !!won, isRoaring: true });
}

/** Draws the boss's cells as one creature, with its name and its life. */
export class Boss {
  /** When it was last hurt, and last shot, on the frames' clock. */
  hurtAt = -Infinity;
  shotAt = -Infinity;
  #shown: { x: number; y: number; at: number } | null = null;

  draw({ ctx, camera, scene, setup: { rules }, effects: { now, reducedMotion } }: Frame) {
    const { grid, balls, meters, targets } = scene;
    const body = clearBody(ctx, camera, grid);
    if (!body) return void (this.#shown = null);
    const [{ side }, middle] = [body, { ...body, at: now }];

    const before = (!reducedMotion && this.#shown) || middle;
    const behind = Math.exp((before.at - now) / GLIDE_MS);
    const [x, y] = [middle.x + (before.x - middle.x) * behind, middle.y + (before.y - middle.y) * behind];
    this.#shown = { x, y, at: now };
    const ball = balls.find(({ traits }) => traits.permanent)?.course;
    const [ballX, ballY] = ball ? camera.place(ball.x, ball.y) : [x, y + 1];
    drawCreature(ctx, {
      x,
      y,
      side,
      rank: Math.max(0, rules.run!.bosses.indexOf(meters.level)),
      gaze: Math.atan2(ballY - y, ballX - x),
      isHurt: now - this.hurtAt < HURT_MS,
      isRoaring: now - this.shotAt < ROAR_MS,
    });

    const { count = 0, goal = 1 } = targets[1] ?? {};
    const { dot } = camera;
    // It lies between the far wall and the bricks.
    const [width, height] = [camera.reach * 0.9, dot * 26];
    const [left, top] = [camera.middle - width / 2, camera.pixels * 0.165];
    ctx.fillStyle = INK;
    ctx.fillRect(left - dot * 3, top - dot * 3, width + dot * 6, height + dot * 6);
    ctx.fillStyle = DANGER;
    ctx.fillRect(left, top, width * Math.max(0, 1 - count / (goal || 1)), height);
    ctx.fillStyle = WHITE;
    fillText(ctx, rules.levels[meters.level], camera.middle, top + height * 0.54, dot * 20, {
      widest: width,
    });
  }
}

/** A picture of a boss behind its bricks, shooting at a paddle. */
export function drawPortrait(canvas: HTMLCanvasElement) {
  const [ctx, cells] = [contextOf(canvas), 9];
  const camera = new Camera({ cells, cell: 100, size: 900, unit: 1, paddle_depth: 40 }, BOTTOM, canvas.width);
  ctx.fillStyle = PAPER;
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  for (const [cell, life] of [
    [10, 2],
    [16, 3],
    [19, 1],
    [25, 2],
    [28, 3],
    [37, 5],
    [43, 1],
    [46, 2],
    [47, 1],
    [51, 3],
    [52, 2],
  ])
    drawTile(ctx, camera.cellBox(cell), life, { role: 'brick' });
  const [x, y] = camera.place(450, 320);
  drawCreature(ctx, {
    x,
    y,
    side: 330 * camera.scale,
    rank: 0,
    gaze: TURN / 5,
    isHurt: false,
    isRoaring: true,
  });
  drawBolt(ctx, camera.place(400, 640), TURN * 0.28, 40 * camera.scale);
  drawBolt(ctx, camera.place(560, 720), TURN * 0.2, 40 * camera.scale);
  drawPaddle(ctx, camera, BOTTOM, playerAtRest(250, 240), { colour: new Palette({}).of(BOTTOM) });
}
