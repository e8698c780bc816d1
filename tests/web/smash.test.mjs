// What the predictor makes of swings, pickups and serves. forecast.test.mjs holds their rules to the server's.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { copyExtras } from '../../web/src/net/view.js';
import { isSmashed } from '../../web/src/net/smash.js';
import { MIDDLE, STEP, UNIT, ball, start } from './predicted-match.mjs';

const rules = {
  smash: { speed: 8 * UNIT, window: 5, reach: 10 * UNIT, recovery: 15, recovery_speed: STEP / 4 },
  pickup_radius: 10 * UNIT,
  serve_after_goal: true,
};
const actions = (sent) => sent.filter(({ action }) => action).map(({ tick }) => tick);
const types = ({ events }) => events.map(({ type }) => type);

test('a smash is drawn before the server has heard of it, and is told once', () => {
  const { predictor, sent, hear } = start([ball(450, 836, 2)], null, { rules });
  predictor.act(20);
  assert.deepEqual(sent.at(-1), { type: 'input', seq: 2, tick: 13, direction: 0, action: true });
  const scene = predictor.frame(50);
  const [{ id, course, traits }] = scene.balls;
  assert.deepEqual([types(scene), isSmashed(traits)], [['swing', 'bounce', 'traits'], true]);
  assert.ok(course.vy < -7.9 * UNIT);

  hear(8);
  assert.deepEqual(types(predictor.frame(80)), []);
  hear(13, { type: 'swing', tick: 12, seat: 3 }, { type: 'ack', tick: 13, seat: 3, seq: 2 });
  hear(15, { type: 'traits', tick: 15, id, traits }, { type: 'ball', tick: 15, id, ...course });
  assert.deepEqual(types(predictor.frame(150)), ['ack', 'ball']);
});

test('the paddle is slow for as long as it recovers', () => {
  const { predictor, paddleAt } = start([], { direction: 1 }, { rules });
  predictor.act(0);
  assert.deepEqual(
    [50, 90, 200, 210].map((now) => paddleAt(now) / STEP),
    [5, 6, 8.75, 9.75],
  );
});

test('a press in the recovery is not sent, unless the recovery is about to end', () => {
  for (const [pressedAt, ticks] of [
    [60, [11]],
    [150, [11, 31]],
  ]) {
    const { predictor, sent } = start([], null, { rules });
    predictor.act(0);
    for (let now = 10; now <= 280; now += 10) {
      if (now === pressedAt) predictor.act(now);
      predictor.frame(now);
    }
    assert.deepEqual(actions(sent), ticks);
  }
});

test('no action is sent in a pause, or in a mode that has none', () => {
  const [paused, plain] = [start([], null, { rules }), start()];
  paused.predictor.setRunning(false, 0);
  for (const { predictor, sent } of [paused, plain]) {
    predictor.act(10);
    assert.deepEqual(actions(sent), []);
  }
});

test("the own catch is told when it is drawn, and another player's waits for the server", () => {
  const pickup = (id, seat, y, vy) => ({
    id,
    seat,
    kind: 'wide',
    course: { x: MIDDLE, y: y * UNIT, vx: 0, vy: vy * UNIT },
  });
  const extras = { ...copyExtras(), pickups: [pickup(0, 3, 836, 2), pickup(1, 1, 64, -2)] };
  const { predictor } = start([], null, { rules, extras });
  assert.equal(predictor.frame(0).extras.pickups.length, 2);
  const scene = predictor.frame(100);
  assert.deepEqual(
    [scene.extras.pickups, scene.events.map(({ id, caught }) => [id, caught])],
    [[], [[0, true]]],
  );
});

test('a ball that a rival may yet save stays in play, and one that they cannot reach goes', () => {
  const left = (x) => start([ball(x, 22, -2)], null, { rules }).predictor.frame(0).balls.length;
  assert.deepEqual([left(350), left(200)], [1, 0]);
});
