import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TickClock } from '../../web/src/net/predict/clock.js';
import { MIDDLE, STEP, UNIT, ball, bounces, moved, player, start } from './predicted-match.mjs';

test('a key held through the countdown is sent with the first batch', () => {
  assert.deepEqual(start([], { direction: -1 }).sent, [{ type: 'input', seq: 1, tick: 11, direction: -1 }]);
});

test('the paddle answers on the next frame, and nothing that was drawn is changed', () => {
  const { predictor, sent, paddleAt } = start();
  assert.equal(paddleAt(15), 0);
  predictor.steer({ direction: 1 }, 16);
  assert.equal(sent[1].tick, 13);
  assert.deepEqual([paddleAt(16), paddleAt(30), paddleAt(45)], [0, STEP, 2.5 * STEP]);
});

test('the paddle covers the same ground at any frame rate', () => {
  for (const frameMs of [4, 10, 50]) {
    const { paddleAt } = start([], { direction: 1 });
    for (let now = 0; now < 200; now += frameMs) paddleAt(now);
    assert.equal(paddleAt(200), 20 * STEP);
  }
});

test('input is played again over each batch, so one that arrives in time is never corrected', () => {
  const { hear, paddleAt } = start([], { direction: 1 });
  for (let tick = 3; tick <= 30; tick += 3) {
    hear(tick, ...(tick === 12 ? moved(11, 1, STEP) : []));
    assert.equal(paddleAt(tick * 10), tick * STEP);
  }
});

/** Points at `targetAt(now)` before each frame. Gives the inputs after the first, and the paddle on each frame. */
function point(targetAt, frameMs = 10) {
  const { predictor, sent, paddleAt } = start();
  const drawn = [];
  for (let now = frameMs; now <= 280; now += frameMs) {
    predictor.steer({ target: targetAt(now) }, now);
    drawn.push(paddleAt(now));
  }
  return { inputs: sent.slice(1), drawn };
}

test('a pointer that rests, or trembles by less than a position, is sent once', () => {
  assert.equal(point(() => MIDDLE + 3 * STEP).inputs.length, 1);
  assert.equal(point((now) => MIDDLE + 3 * STEP + (now % 20) / 40).inputs.length, 1);
  assert.equal(point(() => MIDDLE).inputs.length, 0);
});

test('a pointer that outruns the paddle is sent again only when the paddle nears it', () => {
  const { inputs, drawn } = point((now) => MIDDLE + (now < 100 ? 900 - now : 20) * STEP);
  assert.deepEqual(inputs.map(({ target }) => (target - MIDDLE) / STEP), [890, 20]);
  assert.deepEqual(drawn, drawn.map((_, frame) => Math.min(frame, 20) * STEP));
});

test('targets beyond the end of the wall are one target, until the paddle shrinks', () => {
  const { predictor, sent, hear } = start([], { target: 0 });
  hear(11, { type: 'paddle', tick: 10, seat: 3, position: 75 * UNIT, velocity: 0 }, { type: 'ack', tick: 11, seat: 3, seq: 1 });
  for (let now = 110; now < 170; now += 10) {
    predictor.steer({ target: (now - 100) * UNIT }, now);
    predictor.frame(now);
  }
  assert.equal(sent.length, 1);
  const standing = { ...player().standing, length: 100 * UNIT };
  hear(17, { type: 'standing', tick: 17, seat: 3, standing }, { type: 'paddle', tick: 17, seat: 3, position: 75 * UNIT, velocity: -STEP });
  predictor.frame(170);
  assert.deepEqual(sent.slice(1).map(({ target }) => target), [60 * UNIT]);
});

test('of the targets within one tick only the newest is sent', () => {
  const { inputs } = point((now) => MIDDLE + now * 10, 2);
  const ticks = inputs.map(({ tick }) => tick);
  assert.deepEqual(ticks, [...new Set(ticks)]);
  assert.ok(ticks.length >= 27);
  assert.deepEqual(inputs.at(-1), { type: 'input', seq: ticks.length + 1, tick: 38, target: MIDDLE + 2720 });
});

test('a direction is not repeated, unless a bot has had the paddle since', () => {
  const { predictor, sent, hear } = start([], { direction: 1 });
  predictor.steer({ direction: 1 }, 10);
  hear(11, ...moved(11, 1, STEP));
  predictor.steer({ direction: 1 }, 110);
  assert.equal(sent.length, 1);
  hear(14, { type: 'paddle', tick: 12, seat: 3, position: MIDDLE + 2 * STEP, velocity: 0 });
  predictor.steer({ direction: 1 }, 140);
  assert.equal(sent.length, 2);
});

test('a late input is eased out, and lengthens the lead', () => {
  const { predictor, hear, paddleAt } = start([], { target: MIDDLE + 40 * STEP });
  const drawn = paddleAt(130);
  predictor.batch({ tick: 13, updates: moved(13, 1, STEP) }, 130);
  assert.equal(paddleAt(130), drawn);
  let scene;
  for (let tick = 14; tick <= 35; tick++) {
    hear(tick);
    scene = predictor.frame(tick * 10);
  }
  const error = scene.players[3].paddle.position - MIDDLE - (scene.tick - 12) * STEP;
  assert.ok(error > 0 && error < STEP / 10, `${error}`);
  assert.ok(scene.tick > 35 + 12);
});

test("another connection's acknowledgement drops no input", () => {
  const { hear, paddleAt } = start([], { direction: 1 });
  hear(3, { type: 'ack', tick: 2, seat: 3, seq: 500 });
  assert.equal(paddleAt(30), 3 * STEP);
});

test('a paddle that the server moves otherwise is followed', () => {
  const { hear, paddleAt } = start([], { direction: 1 });
  hear(11, ...moved(11, 1, STEP));
  hear(14, { type: 'paddle', tick: 12, seat: 3, position: MIDDLE + 2 * STEP, velocity: 0 });
  assert.equal(paddleAt(140), 2 * STEP);
});

test('a save is told once, when it is drawn', () => {
  // From y = 836 the ball is at 866 on tick 15, and its next step would overlap the paddle.
  const { predictor, hear } = start([ball(450, 836, 2)]);
  assert.deepEqual(bounces(predictor.frame(49)), []);
  const scene = predictor.frame(50);
  assert.deepEqual([bounces(scene), scene.balls[0].owner], [[[3, 'paddle']], 3]);
  hear(8);
  assert.deepEqual(bounces(predictor.frame(80)), []);
  const { id, course } = scene.balls[0];
  hear(16, { type: 'bounce', tick: 15, id, seat: 3, surface: 'paddle' }, { type: 'ball', tick: 15, id, ...course });
  assert.deepEqual(bounces(predictor.frame(160)), []);
});

test("another player's miss waits for the server's word", () => {
  const { predictor, hear } = start([ball(100, 13, -2)]);
  assert.deepEqual(bounces(predictor.frame(0)), []);
  const { id, course } = ball(100, 9, 2);
  hear(3, { type: 'bounce', tick: 2, id, seat: 1, surface: 'goal' }, { type: 'ball', tick: 2, id, ...course });
  assert.deepEqual(bounces(predictor.frame(30)), [[1, 'goal']]);
});

test('a pause holds the scene, and steering waits for its end', () => {
  const { predictor, sent } = start([ball(100, 100, 2)]);
  const { tick } = predictor.frame(20);
  predictor.setRunning(false, 20);
  predictor.steer({ direction: 1 }, 3000);
  assert.deepEqual([predictor.frame(5000).tick, sent.length], [tick, 1]);
  predictor.setRunning(true, 6000);
  predictor.batch({ tick: 3, updates: [] }, 6000);
  assert.deepEqual([predictor.frame(6010).tick, sent[1]], [14, { type: 'input', seq: 2, tick: 14, direction: 1 }]);
});

test('a finished match is shown as it ended', () => {
  const { predictor, hear } = start([ball(100, 100, 2)]);
  predictor.frame(20);
  hear(3, { type: 'end', tick: 3, cause: 'time_up' });
  const scene = predictor.frame(5000);
  assert.deepEqual([scene.tick, Math.round(scene.balls[0].course.y)], [3, 106 * UNIT]);
});

/** Runs a clock for 20 s against a server whose tick is the time over 10 ms. Gives how far ahead it ends, in ms. */
function settle(upMs, downMs) {
  const clock = new TickClock(100);
  let shown = 0;
  for (let now = 1000; now <= 21_000; now += 10) {
    if (now % 30 === 0) clock.batch((now - downMs) / 10, now);
    const up = upMs(now);
    if (now % 500 === 0) clock.measure((now - downMs) / 10, now - downMs - up, now);
    assert.ok(shown <= (shown = clock.tickAt(now)));
  }
  return Math.round(shown * 10 - 21_000);
}

test('the clock leads the server by the way there and a margin, whatever the way back', () => {
  // One tick, 12 ms, and 30 ms over 24 measurements.
  assert.deepEqual([settle(() => 50, 50), settle(() => 50, 200), settle(() => 150, 10)], [73, 73, 173]);
});

test('the clock allows for jitter but not for a stall, and follows a link that gets better', () => {
  assert.equal(settle((now) => (now % 1500 ? 30 : 70), 50), 93);
  assert.equal(settle((now) => (now === 15_000 ? 2000 : 50), 50), 73);
  assert.equal(settle((now) => (now < 5000 ? 200 : 20), 50), 43);
});

test("the clock allows for TCP's repeats of lost packets, and at once for a link that slows", () => {
  assert.equal(settle((now) => (now === 15_000 ? 150 : 50), 50), 153);
  assert.equal(settle((now) => (now < 20_000 ? 50 : 400), 50), 153);
});

test('the many late inputs of one stall count once', () => {
  const clock = new TickClock(100);
  clock.batch(0, 0);
  for (let ping = 0; ping < 23; ping++) clock.measure(null, -50, 0);
  for (let input = 0; input < 40; input++) clock.late(0, -600, 0);
  assert.equal(Math.round(clock.tickAt(9000) * 10), 153 + 300);
});

test('the clock stops when the server falls silent', () => {
  const clock = new TickClock(100);
  clock.batch(0, 0);
  assert.deepEqual([clock.tickAt(200), clock.tickAt(5000), clock.tickAt(9000)], [30, 40, 40]);
});
