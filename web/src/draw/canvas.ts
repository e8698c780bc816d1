// Drawing primitives: seat shapes, circles and text.

const FONT_SIZE = 24;
const FONT = '"Avenir Next", Futura, "Century Gothic", system-ui, sans-serif';
export const TURN = Math.PI * 2;

/** A triangle, a ring, a cross and a square, each about 2 across. */
const SEAT_SHAPES = [
  'M0-1L1.05.85H-1.05Z',
  'M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0M-.45 0A.45.45 0 0 1 .45 0A.45.45 0 0 1-.45 0',
  'M-.36-1H.36V-.36H1V.36H.36V1H-.36V.36H-1V-.36H-.36Z',
  'M-.82-.82H.82V.82H-.82Z',
].map((outline) => new Path2D(outline));

/** Fills a seat's shape in the current fill style. */
export function fillSeatShape(
  ctx: CanvasRenderingContext2D,
  seat: number,
  x: number,
  y: number,
  radius: number,
) {
  ctx.save();
  ctx.transform(radius, 0, 0, radius, x, y);
  ctx.fill(SEAT_SHAPES[seat]);
  ctx.restore();
}

export function circle(ctx: CanvasRenderingContext2D, x: number, y: number, radius: number) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TURN);
}

/** Setting a font is slow, so there is one, and text is scaled. A resize makes a canvas forget it. */
function ensureFont(ctx: CanvasRenderingContext2D) {
  if (ctx.textAlign === 'center') return;
  ctx.font = `800 ${FONT_SIZE}px ${FONT}`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'middle';
}

export function textWidth(ctx: CanvasRenderingContext2D, text: string, size: number): number {
  ensureFont(ctx);
  return (ctx.measureText(text).width * size) / FONT_SIZE;
}

/** Bold text in the current fill style, centred on a point. */
export function fillText(
  ctx: CanvasRenderingContext2D,
  text: string,
  x: number,
  y: number,
  size: number,
  { widest, halo }: { widest?: number; halo?: string } = {},
) {
  const scale = size / FONT_SIZE;
  ensureFont(ctx);
  ctx.save();
  ctx.transform(scale, 0, 0, scale, x, y);
  if (halo) {
    Object.assign(ctx, { strokeStyle: halo, lineWidth: FONT_SIZE * 0.3, lineJoin: 'round' });
    ctx.strokeText(text, 0, 0);
  }
  ctx.fillText(text, 0, 0, widest && widest / scale);
  ctx.restore();
}

export function contextOf(canvas: HTMLCanvasElement) {
  return canvas.getContext('2d') as CanvasRenderingContext2D;
}
