// A predictor in a small match whose batches the test writes by hand.

import assert from 'node:assert/strict';
import { Predictor } from '../../web/src/net/predict/predictor.js';
import { welcome } from './fixture.mjs';

// At 100 Hz a tick is 10 ms. The fixture's paddle moves 4 units a tick.
const SETTING = { ...welcome, seat: 3, physics_hz: 100 };
export const UNIT = 256;
export const STEP = 4 * UNIT;
export const MIDDLE = 450 * UNIT;

export const player = () => ({
  score: 0,
  paddle: { position: MIDDLE, velocity: 0 },
  standing: { length: 150 * UNIT, lives: null, shield: false, out: false },
});

export const ball = (x, y, vy) => ({
  id: 7,
  course: { x: x * UNIT, y: y * UNIT, vx: 1, vy: vy * UNIT },
  owner: null,
  traits: { radius: 8 * UNIT, mass: 1, permanent: true, fast: false, phasing_until: null },
});

/** A match whose tick 0 is heard of at time 0. With no measurement, the scene is 10 ticks ahead. */
export function start(balls = [], steering = null, { rules, extras } = {}) {
  const sent = [];
  const predictor = new Predictor({ ...SETTING, rules: { ...SETTING.rules, ...rules } }, (message) =>
    sent.push(message),
  );
  if (steering) predictor.steer(steering, 0);
  predictor.setRunning(true, 0);
  assert.deepEqual([predictor.frame(0), sent], [null, []]);
  const snapshot = {
    balls,
    players: [null, player(), null, player()],
    meters: { elapsed: 0, level: 0 },
    targets: [],
  };
  const cells = Array(324).fill(0);
  predictor.batch({ tick: 0, updates: [], snapshot, extras, grid: { life: cells, kind: cells } }, 0);
  const hear = (tick, ...updates) => predictor.batch({ tick, updates }, tick * 10);
  const paddleAt = (now) => predictor.frame(now).players[3].paddle.position - MIDDLE;
  return { predictor, sent, hear, paddleAt };
}

export const moved = (tick, seq, velocity) => [
  { type: 'paddle', tick: tick - 1, seat: 3, position: MIDDLE, velocity },
  { type: 'ack', tick, seat: 3, seq },
];

export const bounces = ({ events }) =>
  events.filter(({ type }) => type === 'bounce').map(({ seat, surface }) => [seat, surface]);
