// The server's integer geometry. Every result is exact.

export type Point = { x: number; y: number };

export type Disc = { x: number; y: number; vx: number; vy: number; radius: number };

export type Rect = { left: number; top: number; right: number; bottom: number };

/** Rounds towards zero, as the server does. */
export const scale = (value: number, numerator: number, denominator: number): number =>
  ((value * numerator) / denominator) | 0;

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** The shortest way from a point to a box. */
export const gap = ({ left, top, right, bottom }: Rect, { x, y }: Point): Point => ({
  x: clamp(x, left, right) - x,
  y: clamp(y, top, bottom) - y,
});

export const squared = ({ x, y }: Point): number => x * x + y * y;

export const overlaps = (rect: Rect, centre: Point, radius: number): boolean =>
  squared(gap(rect, centre)) < radius * radius;

export const stride = ({ vx, vy }: { vx: number; vy: number }): number =>
  Math.max(Math.abs(vx), Math.abs(vy));

/** Rounded up. */
export const speedOf = ({ vx, vy }: { vx: number; vy: number }): number =>
  Math.ceil(Math.sqrt(vx * vx + vy * vy));

/** Places along a ball's next step, up to its end, at most a radius apart. */
export function path(disc: Disc): Point[] {
  const count = Math.floor(stride(disc) / disc.radius) + 1;
  const places = [];
  for (let index = 1; index <= count; index++) {
    places.push({ x: disc.x + scale(disc.vx, index, count), y: disc.y + scale(disc.vy, index, count) });
  }
  return places;
}

export const willOverlap = (rect: Rect, disc: Disc): boolean =>
  path(disc).some((place) => overlaps(rect, place, disc.radius));

/**
 * Positive if x closes the gap faster than y where the ball first touches the box, negative if slower, else 0.
 * The server's `contact.rs` derives it. The products are too large for a double.
 */
export function closingAtFirstTouch(
  { left, top, right, bottom }: Rect,
  { x, y, vx, vy, radius }: Disc,
): number {
  const cross = vx * ((vy > 0 ? top : bottom) - y) - vy * ((vx > 0 ? left : right) - x);
  const offset = signedSquare(cross * Math.sign(vx * vy)) * BigInt(vx * vx + vy * vy);
  return Number(signedSquare(radius * (vx * vx - vy * vy)) - offset);
}

const signedSquare = (value: number): bigint => BigInt(value) * BigInt(Math.abs(value));

/** A ball as a seat sees it, with x along the wall and y away from it. The same call turns it back. */
export function inSeatSpace({ x, y, vx, vy, radius }: Disc, seat: number, size: number): Disc {
  if (seat === 0) return { x: size - y, y: size - x, vx: -vy, vy: -vx, radius };
  if (seat === 1) return { x: size - x, y, vx: -vx, vy, radius };
  if (seat === 2) return { x: y, y: x, vx: vy, vy: vx, radius };
  return { x, y: size - y, vx, vy: -vy, radius };
}
