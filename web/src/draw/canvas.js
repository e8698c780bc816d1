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

/**
 * Fills a seat's shape in the current fill style.
 * @type {(ctx: CanvasRenderingContext2D, seat: number, x: number, y: number, radius: number) => void}
 */
export function fillSeatShape(ctx, seat, x, y, radius) {
  ctx.save();
  ctx.transform(radius, 0, 0, radius, x, y);
  ctx.fill(SEAT_SHAPES[seat]);
  ctx.restore();
}

/** @type {(ctx: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
export function circle(ctx, x, y, radius) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TURN);
}

/**
 * Setting a font is slow, so there is one, and text is scaled. A resize makes a canvas forget it.
 * @param {CanvasRenderingContext2D} ctx
 */
function ensureFont(ctx) {
  if (ctx.textAlign === 'center') return;
  ctx.font = `800 ${FONT_SIZE}px ${FONT}`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'middle';
}

/** @type {(ctx: CanvasRenderingContext2D, text: string, size: number) => number} */
export function textWidth(ctx, text, size) {
  ensureFont(ctx);
  return (ctx.measureText(text).width * size) / FONT_SIZE;
}

/**
 * Bold text in the current fill style, centred on a point.
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {{ widest?: number, halo?: string }} [options]
 */
export function fillText(ctx, text, x, y, size, { widest, halo } = {}) {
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

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}
