// The court is a print: dark ink on paper, and one bright ink and one shape for each seat.
// style/base.css holds the same colours for the page.

export const INK = '#1b1a24';
export const PAPER = '#f6efdf';
export const WHITE = '#fffdf7';
export const STONE = '#8d8678';
/** Keys, gates, exits: what a mode is about. No seat has it. */
export const QUEST = '#9b30c9';
/** Dark enough not to be taken for the yellow seat's. */
export const GOLD = '#96701c';
const FONT_SIZE = 24;
const FONT = '"Avenir Next", Futura, "Century Gothic", system-ui, sans-serif';
export const TURN = Math.PI * 2;

const SEAT_INKS = ['#f0452f', '#ffb400', '#10ac74', '#2f74ff'];
/** The seat on whose ink white cannot be read. */
export const PALE_SEAT = 1;

/** A triangle, a ring, a cross and a square, each about 2 across. */
const SEAT_SHAPES = [
  'M0-1L1.05.85H-1.05Z',
  'M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0M-.45 0A.45.45 0 0 1 .45 0A.45.45 0 0 1-.45 0',
  'M-.36-1H.36V-.36H1V.36H.36V1H-.36V.36H-1V-.36H-.36Z',
  'M-.82-.82H.82V.82H-.82Z',
].map((outline) => new Path2D(outline));

/** @param {number | null | undefined} seat */
export function inkOf(seat) {
  return seat == null ? STONE : SEAT_INKS[seat];
}

/**
 * Fills a seat's shape in the current fill style.
 * @type {(pen: CanvasRenderingContext2D, seat: number, x: number, y: number, radius: number) => void}
 */
export function stamp(pen, seat, x, y, radius) {
  pen.save();
  pen.transform(radius, 0, 0, radius, x, y);
  pen.fill(SEAT_SHAPES[seat]);
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, x: number, y: number, radius: number) => void} */
export function circle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
}

/**
 * Setting a font is slow, so there is one, and text is scaled. A resize makes a canvas forget it.
 * @param {CanvasRenderingContext2D} pen
 */
function ensureFont(pen) {
  if (pen.textAlign === 'center') return;
  pen.font = `800 ${FONT_SIZE}px ${FONT}`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
}

/** @type {(pen: CanvasRenderingContext2D, text: string, size: number) => number} */
export function widthOf(pen, text, size) {
  ensureFont(pen);
  return (pen.measureText(text).width * size) / FONT_SIZE;
}

/**
 * Bold text in the current fill style, centred on a point.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {{ widest?: number, halo?: string }} [options]
 */
export function write(pen, text, x, y, size, { widest, halo } = {}) {
  const scale = size / FONT_SIZE;
  ensureFont(pen);
  pen.save();
  pen.transform(scale, 0, 0, scale, x, y);
  if (halo) {
    Object.assign(pen, { strokeStyle: halo, lineWidth: FONT_SIZE * 0.3, lineJoin: 'round' });
    pen.strokeText(text, 0, 0);
  }
  pen.fillText(text, 0, 0, widest && widest / scale);
  pen.restore();
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}
