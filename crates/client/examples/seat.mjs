// A player for `brickpong simulate --seat`. It only returns balls, and may be made late and imprecise.
//
// brickpong simulate --mode duel --seat '3=run:node seat.mjs [REACTION_MS] [ERROR]'
import { createInterface } from 'node:readline';

const [reaction = 0, error = 0] = process.argv.slice(2).map(Number);
/** @typedef {{tick: number, x: number, y: number, vx: number, vy: number, slip: number}} Course */
/** @type {Map<number, Course>} Each ball's newest course, and how far the paddle will be misplaced for it. */
const balls = new Map();
let welcome = { seat: 0, physics_hz: 0, arena: { size: 0, unit: 0, paddle_depth: 0 } };
let seq = 0;
let target = NaN;

createInterface({ input: process.stdin }).on('line', (line) => {
  const message = JSON.parse(line);
  if (message.type === 'welcome') welcome = message;
  if (message.type === 'batch') console.log(JSON.stringify(answer(message)));
});

/** @param {{tick: number, updates: any[]}} batch */
function answer({ tick, updates }) {
  for (const update of updates) {
    if (update.type === 'ball') balls.set(update.id, { ...update, slip: normal() * error * welcome.arena.unit });
    if (update.type === 'remove') balls.delete(update.id);
  }
  const [first] = [...balls.values()].flatMap(landing).sort((a, b) => a.tick - b.tick);
  const next = first?.place ?? welcome.arena.size / 2;
  if (next === target) return {};
  target = next;
  // An input is held until its tick, which is all that a reaction time needs.
  return { type: 'input', seq: ++seq, target, tick: tick + Math.round((reaction * welcome.physics_hz) / 1000) };
}

/**
 * When and where a ball will reach the paddle, if it is coming and meets only side walls.
 * @param {Course} course
 */
function landing({ tick, x, y, vx, vy, slip }) {
  const { size, paddle_depth: depth } = welcome.arena;
  // Seats are 0 right, 1 top, 2 left and 3 bottom.
  const [height, fall] = [[size - x, vx], [y, -vy], [x, -vx], [size - y, vy]][welcome.seat];
  const [along, drift] = welcome.seat % 2 ? [x, vx] : [y, vy];
  if (fall <= 0) return [];
  const ticks = (height - depth) / fall;
  const folded = size - Math.abs((Math.abs(along + drift * ticks) % (2 * size)) - size);
  return [{ tick: tick + ticks, place: folded + slip }];
}

/** With a standard deviation of 1. */
function normal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}
