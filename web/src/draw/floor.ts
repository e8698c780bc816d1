// What stands in the cells: bricks, walls, gates and exits.

import type { MatchSetup } from '../net/scene.js';
import type { CellKind, Grid, Update } from '../../types/wire';
import { BrickMarks } from './brick-marks.js';
import { BOTTOM, Camera } from './camera.js';
import { circle, contextOf, fillSeatShape, fillText } from './canvas.js';
import { GOLD, INK, PAPER, Palette, QUEST, WHITE } from './palette.js';

const PLAIN: CellKind = { role: 'brick' };
const NO_MARK = 4;

/** The layer that seldom changes: the background, the bricks, and a seat's mark where it broke a brick. */
export class Floor {
  /** As of the last `draw`. */
  exits: Exit[] = [];
  #ctx;
  #markLook;
  /** What each cell shows, so that only a change is painted. */
  #painted: number[] = [];

  /** @param markLook The size is a share of a cell. */
  constructor(
    canvas: HTMLCanvasElement,
    markLook: { opacity: number; size: number } = { opacity: 0.17, size: 0.84 },
  ) {
    this.#markLook = markLook;
    this.#ctx = contextOf(canvas);
  }

  /** Makes the next `draw` paint every cell. Call it when the canvas is cleared or the camera changes. */
  repaint() {
    this.#painted = [];
  }

  draw(camera: Camera, grid: Grid, kinds: CellKind[], marks: BrickMarks, palette: Palette) {
    const ctx = this.#ctx;
    if (!this.#painted.length) {
      ctx.fillStyle = PAPER;
      ctx.fillRect(0, 0, camera.pixels, camera.pixels);
    }
    this.exits.length = 0;
    for (let cell = 0; cell < camera.arena.cells ** 2; cell++) {
      const life = grid.life[cell] ?? 0;
      const kind = kinds[grid.kind[cell]] ?? PLAIN;
      const mark = marks.seatAt(cell) ?? NO_MARK;
      if (kind.role === 'exit') this.exits.push({ cell, label: kind.label ?? '' });
      const look = (life << 16) | (grid.kind[cell] << 8) | mark;
      if (look === this.#painted[cell]) continue;
      this.#painted[cell] = look;

      const box = camera.cellBox(cell);
      const [left, top, width, height] = box;
      const [x, y] = [left + width / 2, top + height / 2];
      ctx.save();
      ctx.beginPath();
      ctx.rect(left, top, width, height);
      ctx.clip();
      ctx.fillStyle = PAPER;
      ctx.fill();
      if (life) {
        drawTile(ctx, box, life, kind);
      } else if (mark === NO_MARK) {
        ctx.fillStyle = '#ddd3bd';
        circle(ctx, x, y, camera.dot * 1.6);
        ctx.fill();
      } else {
        ctx.globalAlpha = this.#markLook.opacity;
        ctx.fillStyle = palette.of(mark);
        fillSeatShape(ctx, mark, x, y, (width * this.#markLook.size) / 2);
      }
      ctx.restore();
    }
  }
}

/** A brick is darker the more life it has. */
const BRICK_COLOURS = ['#d5ccb8', '#b5ad9d', '#7c7772', '#615e60', '#4a4850', '#35333f', INK];

// Drawn in a square of 20 about the origin.
const KEY = new Path2D('M-1 0a3 3 0 1 0 0 .1M-1 0H7V3M3.5 0V2.5');
const GEM = new Path2D('M-4-5H4L7-1L0 6.5L-7-1Z');
const BELL = new Path2D('M-6.5 3.5L-4.5 1V-2a4.5 4.5 0 0 1 9 0V1l2 2.5zM-2 4.5a2 2 0 0 0 4 0');
const BARS = new Path2D('M-6.5-9V9M0-9V9M6.5-9V9M-10-4.5H10M-10 4.5H10');
const HATCH = new Path2D('M-10 0L0-10M-10 10L10-10M0 10L10 0');

export function brickColour(life: number) {
  return BRICK_COLOURS[Math.min(life, BRICK_COLOURS.length) - 1] ?? BRICK_COLOURS[0];
}

/**
 * Draws what stands in one cell. An exit moves, so it is not drawn here.
 * @param box Left, top, width and height.
 */
export function drawTile(
  ctx: CanvasRenderingContext2D,
  [left, top, width, height]: number[],
  life: number,
  { role, label }: CellKind,
) {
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

function drawBrick(ctx: CanvasRenderingContext2D, life: number, tag: string | undefined) {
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

/** The label is the level that it leads to. */
type Exit = { cell: number; label: string };

/** Rings that draw inward, and under each row of them the name of where they lead. */
export function drawExits(ctx: CanvasRenderingContext2D, camera: Camera, exits: Exit[], seconds: number) {
  const radius = (camera.arena.cell * camera.scale) / 2;
  const groups: { label: string; left: number; right: number; bottom: number }[] = [];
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

const POSTER_PIXELS = 1000;

/** Draws the floor of a finished match, with its marks in full colour. */
export function drawPoster(
  canvas: HTMLCanvasElement,
  { setup: { arena, rules, seat }, grid, past }: { setup: MatchSetup; grid: Grid; past: Update[] },
) {
  canvas.width = canvas.height = POSTER_PIXELS;
  const floor = new Floor(canvas, { opacity: 1, size: 0.92 });
  const camera = new Camera(arena, seat ?? BOTTOM, POSTER_PIXELS);
  floor.draw(camera, grid, rules.kinds, new BrickMarks(arena.cells, past), new Palette(rules));
}
