// How a paddle moves and returns a ball: the copy of `PaddleCollider` in the server's `contact.rs`.

import type { MatchSetup, Steering } from '../scene.js';
import type { Arena, Perks, Pickup, Player } from '../../../types/wire';
import { isTrap, paddlesOf } from '../perks.js';
import type { Disc, Rect } from './geometry.js';
import { clamp, gap, inSeatSpace, overlaps, scale, speedOf, willOverlap } from './geometry.js';

// Angles from straight, as 1024 times the tangent of their half.
const RIGHT_ANGLE = 1024;
const WIDEST = 640;
const NARROWEST = 32;

/** How far a paddle moves, if it can move by `reach` at most. */
export function travel(
  { arena: { size } }: MatchSetup,
  { paddle, standing }: Player,
  steering: Steering,
  reach: number,
): number {
  if (standing.out) return 0;
  const goal = 'target' in steering ? steering.target : paddle.position + steering.direction * size;
  const half = standing.length >> 1;
  return clamp(clamp(goal, half, size - half) - paddle.position, -reach, reach);
}

/** A paddle's box, in its seat's space. */
export function paddleRect({ size, paddle_depth }: Arena, seat: number, { paddle, standing }: Player): Rect {
  const position = seat < 2 ? size - paddle.position : paddle.position;
  const half = standing.length >> 1;
  return { left: position - half, top: 0, right: position + half, bottom: paddle_depth };
}

/**
 * If this seat's paddle strikes the ball now: the ball as it `arrives`, in the seat's space, and as it `leaves`.
 * @param owned Whether the ball is this player's.
 * @param pace The seat's return speeds, in thousandths of the mode's.
 */
export function touch(
  { arena, rules: { motion } }: MatchSetup,
  seat: number,
  player: Player,
  disc: Disc,
  owned: boolean,
  pace: number,
) {
  const { size, paddle_depth: depth } = arena;
  const ball = inSeatSpace(disc, seat, size);
  const velocity = seat < 2 ? -player.paddle.velocity : player.paddle.velocity;
  const half = player.standing.length >> 1;
  const rect = paddleRect(arena, seat, player);
  if (!overlaps(rect, ball, ball.radius) && !willOverlap(rect, ball)) return null;
  if (ball.vy >= 0) {
    const closing = ball.vx - velocity;
    const before = { x: ball.x - closing, y: ball.y - ball.vy };
    if (owned || gap(rect, ball).x * closing <= 0 || overlaps(rect, before, ball.radius)) return null;
  }

  const offset = ball.x - rect.left - half;
  const angle = clamp(scale(Math.abs(offset), WIDEST, half + ball.radius), NARROWEST, WIDEST);
  const corner = 2 * depth + ball.radius;
  const rightwards = ball.x < corner || (ball.x <= size - corner && (offset || ball.vx) > 0);
  const pushed =
    speedOf(ball) + scale(Math.abs(velocity), motion.paddle_push, 1000) + (motion.return_gain ?? 0);
  const [least, most] = [motion.return_speed_min, motion.return_speed_max].map((each) =>
    scale(each, pace, 1000),
  );
  const speed = Math.min(clamp(pushed, least, most), motion.speed_cap);
  const whole = RIGHT_ANGLE ** 2 + angle ** 2;
  const along = Math.max(1, scale(speed, 2 * angle * RIGHT_ANGLE, whole));
  const away = Math.max(1, scale(speed, RIGHT_ANGLE ** 2 - angle ** 2, whole));
  return {
    seat,
    arrives: ball,
    leaves: inSeatSpace({ ...ball, vx: rightwards ? along : -along, vy: away }, seat, size),
  };
}

/** The ball at a smash's speed, if it is leaving this seat's paddle and is within its reach. */
export function smashed(
  { arena, rules: { smash } }: MatchSetup,
  seat: number,
  player: Player,
  disc: Disc,
): Disc | null {
  const ball = inSeatSpace(disc, seat, arena.size);
  if (!smash || ball.vy <= 0 || !overlaps(paddleRect(arena, seat, player), ball, ball.radius + smash.reach))
    return null;
  const speed = speedOf(disc);
  if (speed >= smash.speed) return disc;
  return { ...disc, vx: scale(disc.vx, smash.speed, speed), vy: scale(disc.vy, smash.speed, speed) };
}

/** What becomes of a pickup where it is now. Null while it travels on. */
export function pickupFate(
  { arena, rules }: MatchSetup,
  { seat, kind, course }: Pickup,
  player: Player | null,
  perks: Perks,
): 'caught' | 'lost' | null {
  if (!player || player.standing.out) return 'lost';
  const [paddles, pull] = isTrap(kind) ? [[player], 0] : [paddlesOf(arena, player, perks), perks.magnet];
  const disc = inSeatSpace({ ...course, radius: (rules.pickup_radius ?? 0) + pull }, seat, arena.size);
  if (paddles.some((each) => overlaps(paddleRect(arena, seat, each), disc, disc.radius))) return 'caught';
  return disc.y <= 0 ? 'lost' : null;
}
