// How a paddle moves and returns a ball: the copy of the server's `contact/paddle.rs`.

/** @import { MatchSetup, Steering } from '../../../types/client' */
/** @import { Player } from '../../../types/wire' */
/** @import { Disc } from './geometry.js' */

import { clamp, inSeatSpace, gap, overlaps, scale, willOverlap } from './geometry.js';

// Angles from straight, as 1024 times the tangent of their half.
const RIGHT_ANGLE = 1024;
const WIDEST = 640;
const NARROWEST = 32;

/**
 * How far a paddle moves in the next ticks.
 * @type {(setup: MatchSetup, player: Player, steering: Steering, ticks: number) => number}
 */
export function travel({ arena: { size }, rules }, { paddle, standing }, steering, ticks) {
  if (standing.out) return 0;
  const goal = 'target' in steering ? steering.target : paddle.position + steering.direction * size;
  const half = standing.length >> 1;
  const reach = rules.motion.paddle_speed * ticks;
  return clamp(clamp(goal, half, size - half) - paddle.position, -reach, reach);
}

/** @type {(setup: MatchSetup, player: Player, steering: Steering) => number} */
export const nextVelocity = (setup, player, steering) => travel(setup, player, steering, 1);

/**
 * If this seat's paddle strikes the ball now: the ball as it `arrives`, in the seat's space, and as it `leaves`.
 * @param {MatchSetup} setup
 * @param {number} seat
 * @param {Player} player
 * @param {Disc} disc
 * @param {boolean} owned Whether the ball is this player's.
 */
export function touch({ arena, rules: { motion } }, seat, { paddle, standing }, disc, owned) {
  const { size, paddle_depth: depth } = arena;
  const ball = inSeatSpace(disc, seat, size);
  const position = seat < 2 ? size - paddle.position : paddle.position;
  const velocity = seat < 2 ? -paddle.velocity : paddle.velocity;
  const half = standing.length >> 1;
  const rect = { left: position - half, top: 0, right: position + half, bottom: depth };
  if (!overlaps(rect, ball, ball.radius) && !willOverlap(rect, ball)) return null;
  if (ball.vy >= 0) {
    const closing = ball.vx - velocity;
    const before = { x: ball.x - closing, y: ball.y - ball.vy };
    if (owned || gap(rect, ball).x * closing <= 0 || overlaps(rect, before, ball.radius)) return null;
  }

  const offset = ball.x - position;
  const angle = clamp(scale(Math.abs(offset), WIDEST, half + ball.radius), NARROWEST, WIDEST);
  const corner = 2 * depth + ball.radius;
  const rightwards = ball.x < corner || (ball.x <= size - corner && (offset || ball.vx) > 0);
  const pushed = Math.ceil(Math.sqrt(ball.vx ** 2 + ball.vy ** 2)) + scale(Math.abs(velocity), motion.paddle_push, 1000);
  const speed = Math.min(clamp(pushed, motion.return_speed_min, motion.return_speed_max), motion.speed_cap);
  const whole = RIGHT_ANGLE ** 2 + angle ** 2;
  const along = Math.max(1, scale(speed, 2 * angle * RIGHT_ANGLE, whole));
  const away = Math.max(1, scale(speed, RIGHT_ANGLE ** 2 - angle ** 2, whole));
  return { seat, arrives: ball, leaves: inSeatSpace({ ...ball, vx: rightwards ? along : -along, vy: away }, seat, size) };
}
