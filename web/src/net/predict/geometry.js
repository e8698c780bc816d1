// The server's integer geometry. Every result is exact.

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x: number, y: number, vx: number, vy: number, radius: number }} Disc
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Rect
 */

/**
 * Rounds towards zero, as the server does.
 * @type {(value: number, numerator: number, denominator: number) => number}
 */
export const scale = (value, numerator, denominator) => ((value * numerator) / denominator) | 0;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The shortest way from a point to a box.
 * @type {(rect: Rect, point: Point) => Point}
 */
export const gap = ({ left, top, right, bottom }, { x, y }) => ({
  x: clamp(x, left, right) - x,
  y: clamp(y, top, bottom) - y,
});

/** @type {(point: Point) => number} */
export const squared = ({ x, y }) => x * x + y * y;

/** @type {(rect: Rect, centre: Point, radius: number) => boolean} */
export const overlaps = (rect, centre, radius) => squared(gap(rect, centre)) < radius * radius;

/** @type {(motion: { vx: number, vy: number }) => number} */
export const stride = ({ vx, vy }) => Math.max(Math.abs(vx), Math.abs(vy));

/**
 * Rounded up.
 * @type {(motion: { vx: number, vy: number }) => number}
 */
export const speedOf = ({ vx, vy }) => Math.ceil(Math.sqrt(vx * vx + vy * vy));

/**
 * Places along a ball's next step, up to its end, at most a radius apart.
 * @type {(disc: Disc) => Point[]}
 */
export function path(disc) {
  const count = Math.floor(stride(disc) / disc.radius) + 1;
  const places = [];
  for (let index = 1; index <= count; index++) {
    places.push({ x: disc.x + scale(disc.vx, index, count), y: disc.y + scale(disc.vy, index, count) });
  }
  return places;
}

/** @type {(rect: Rect, disc: Disc) => boolean} */
export const willOverlap = (rect, disc) => path(disc).some((place) => overlaps(rect, place, disc.radius));

/**
 * Positive if x closes the gap faster than y where the ball first touches the box, negative if slower, else 0.
 * The server's `contact/reflection.rs` derives it. The products are too large for a double.
 * @type {(rect: Rect, disc: Disc) => number}
 */
export function closingAtFirstTouch({ left, top, right, bottom }, { x, y, vx, vy, radius }) {
  const cross = vx * ((vy > 0 ? top : bottom) - y) - vy * ((vx > 0 ? left : right) - x);
  const offset = signedSquare(cross * Math.sign(vx * vy)) * BigInt(vx * vx + vy * vy);
  return Number(signedSquare(radius * (vx * vx - vy * vy)) - offset);
}

/** @type {(value: number) => bigint} */
const signedSquare = (value) => BigInt(value) * BigInt(Math.abs(value));

/**
 * A ball as a seat sees it, with x along the wall and y away from it. The same call turns it back.
 * @type {(disc: Disc, seat: number, size: number) => Disc}
 */
export function inSeatSpace({ x, y, vx, vy, radius }, seat, size) {
  if (seat === 0) return { x: size - y, y: size - x, vx: -vy, vy: -vx, radius };
  if (seat === 1) return { x: size - x, y, vx: -vx, vy, radius };
  if (seat === 2) return { x: y, y: x, vx: vy, vy: vx, radius };
  return { x, y: size - y, vx, vy: -vy, radius };
}
