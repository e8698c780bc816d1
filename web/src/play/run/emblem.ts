// An upgrade's emblem, made from its effects: the colour and the drawing tell what it does, and the badge when.

import type { Upgrade } from '../../../types/wire';
import { circle } from '../../draw/canvas.js';
import { INK, WHITE } from '../../draw/palette.js';

export const FIRE = '#e8620c';
export const LIGHTNING = '#0089c4';
export const DANGER = '#e0195a';

// Every drawing is a line in a square of 24.
export const HEXAGON = 'M12 .8l9.7 5.6v11.2L12 23.2l-9.7-5.6V6.4z';
const BURST = 'M12 2l2 6 6-3-3 5.5 5 2.5-6 1.5 2 6.5-6-4-5 4 1-6.5-6-2 5.5-2.5L5 4.5 10 8z';

/** By the type of effect: its colour, and its drawing. */
const EFFECTS: Record<string, [colour: string, drawing: string]> = {
  burst: [FIRE, BURST],
  blast: ['#a3123f', 'M10 9a6 6 0 1 0 .01 0M14 10l3-3M19 2v2M22 5h-2M15 3l1 1'],
  beam: [DANGER, 'M12 21V3M6.5 17V9M17.5 17V9'],
  spark: [LIGHTNING, 'M14 2L5 14h6l-1 8 9-12h-6z'],
  split: ['#0b8a5c', 'M12 21v-8L5 5M12 13l7-8M4 10V4h6M20 10V4h-6'],
  phase: ['#6a5ae0', 'M5 21V10a7 7 0 0 1 14 0v11l-3.5-3-3.5 3-3.5-3zM9.5 10v1M14.5 10v1'],
  drop: ['#9b30c9', 'M4 9h16v11H4zM12 9v11M12 9C9 1 3 7 12 9c9-2 3-8 0 0'],
  shield: ['#2f63d8', 'M12 3l8 3c0 8-3 12-8 15-5-3-8-7-8-15z'],
  lives: ['#d42f2f', 'M12 20C1 13 2.5 4.5 7.8 4.5q3 0 4.2 3 1.2-3 4.2-3C21.5 4.5 23 13 12 20z'],
  time: ['#96701c', 'M12 3a9 9 0 1 0 .01 0M12 7v5l4 2'],
  damage: ['#6b6879', 'M4 20l9-9M9 7l4-4 8 8-4 4z'],
  speed: ['#b3420f', 'M5 5l7 7-7 7M13 5l7 7-7 7'],
  slow: ['#0d7d8c', 'M6 3h12L6 21h12z'],
  length: ['#5b7d12', 'M3 12h18M7 8l-4 4 4 4M17 8l4 4-4 4'],
  short: ['#5b7d12', 'M4 7l5 5-5 5M20 7l-5 5 5 5'],
  twin: ['#b5308f', 'M12 3v18M2 15h6v3H2zM16 15h6v3h-6z'],
  magnet: ['#9b30c9', 'M5 4v9a7 7 0 0 0 14 0V4h-4.5v9a2.5 2.5 0 0 1-5 0V4z'],
};

/** Some amounts make another thing of an effect. */
function lookOf({ type, amount }: Upgrade['effects'][number]) {
  if (type === 'burst' && amount > 1) return EFFECTS.blast;
  if (type === 'speed' && amount < 0) return EFFECTS.slow;
  return type === 'length' && amount < 0 ? EFFECTS.short : EFFECTS[type];
}

/** By what fires the effect. */
const TRIGGERS: Record<string, string> = {
  pick: 'M12 4v16M4 12h16',
  board: 'M6 21V4h13l-3 4 3 4H6',
  save: 'M4 19h16M12 14V4M8 8l4-4 4 4',
  smash: 'M5 12l7-7 7 7M5 20l7-7 7 7',
  break: 'M4 5h16v14H4zM13 5l-3 7h4l-2 7',
  catch: 'M4 14v6h16v-6M12 3v11M8 10l4 4 4-4',
  miss: 'M5 5l14 14M19 5L5 19',
};

/** It takes whatever a draft may hold. */
export function emblemOf({ effects = [] }: Partial<Upgrade>) {
  const [first, second] = effects.map(lookOf);
  const [colour = INK, drawing = ''] = Array.isArray(first) ? first : [];
  return { colour, drawing, badge: (TRIGGERS[effects[0]?.on ?? ''] ?? second?.[1]) as string | undefined };
}

/** Where the drawing and the badge lie within the square, as a scale and an offset. */
export const PLACES = { drawing: [0.56, 5.3], badge: [0.28, 15.6] };

const paths = new Map<string, Path2D>();
function pathOf(drawing: string) {
  if (!paths.has(drawing)) paths.set(drawing, new Path2D(drawing));
  return paths.get(drawing)!;
}

export function drawEmblem(
  ctx: CanvasRenderingContext2D,
  upgrade: Upgrade,
  x: number,
  y: number,
  size: number,
) {
  const { colour, drawing, badge } = emblemOf(upgrade);
  function stroke(path: string, [scale, offset]: number[], strokeStyle: string, lineWidth: number) {
    ctx.save();
    ctx.transform(scale, 0, 0, scale, offset, offset);
    Object.assign(ctx, { strokeStyle, lineWidth, lineCap: 'round', lineJoin: 'round' }).stroke(pathOf(path));
    ctx.restore();
  }
  ctx.save();
  ctx.transform(size / 24, 0, 0, size / 24, x - size / 2, y - size / 2);
  ctx.fillStyle = colour;
  ctx.fill(pathOf(HEXAGON));
  stroke(drawing, PLACES.drawing, WHITE, 2.6);
  if (badge) {
    circle(ctx, 19, 19, 5);
    ctx.fillStyle = INK;
    ctx.fill();
    stroke(badge, PLACES.badge, WHITE, 3.4);
  }
  ctx.restore();
}
