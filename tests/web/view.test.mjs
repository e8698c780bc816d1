import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Interpolator, Playback } from '../../web/src/net/playback.js';
import { View } from '../../web/src/net/view.js';
import { real, welcome } from './fixture.mjs';

const batches = real.map(({ json }) => json);
const bare = ({ tick, updates }) => ({ tick, updates });
const stateOf = ({ balls, players, meters, targets }) => ({ balls, players, meters, targets });

test('updates alone lead from the first keyframe to every later one', () => {
  const view = new View(false);
  view.apply(batches[0]);
  for (const batch of batches.slice(1)) {
    view.apply(bare(batch));
    if (batch.snapshot) assert.deepEqual([view.snapshot, view.grid], [batch.snapshot, batch.grid]);
  }
  assert.deepEqual(view.snapshot, batches.at(-1).snapshot);
});

test('a view takes nothing from a batch until a keyframe has come', () => {
  const view = new View(false);
  view.apply(batches[1]);
  assert.deepEqual([view.live, view.tick], [false, 0]);
});

test("a team's score is every player's", () => {
  const view = new View(true);
  view.apply(batches[0]);
  view.update({ type: 'score', tick: view.tick, seat: null, points: 7, total: 7, cause: 'morale' });
  assert.deepEqual(
    view.snapshot.players.map(({ score }) => score),
    [7, 7, 7, 7],
  );
});

test('playback gives each update once, no sooner than its tick, and meets each keyframe', () => {
  const playback = new Playback(false);
  batches.forEach((batch, index) => playback.add(index ? bare(batch) : batch));
  const told = [];
  for (let tick = batches[0].tick; tick <= batches.at(-1).tick; tick += 2.5) {
    const scene = playback.sceneAt(tick);
    assert.ok(scene.events.every((event) => event.tick <= tick));
    told.push(...scene.events);
    const keyframe = batches.find((batch) => batch.tick === tick && batch.snapshot);
    if (keyframe) assert.deepEqual(stateOf(scene), keyframe.snapshot);
  }
  assert.deepEqual(
    told,
    batches.flatMap(({ updates }) => updates),
  );
});

test("a spectator's pace is the match's at any display rate, and never passes the data", () => {
  const [slow, fast] = [30, 240].map((rate) => {
    const interpolator = new Interpolator({ ...welcome, broadcast_hz: 6 });
    interpolator.setRunning(true);
    let [next, tick] = [0, 0];
    for (let frame = 0; frame <= rate * 10; frame++) {
      const serverTick = batches[0].tick + (frame * welcome.physics_hz) / rate;
      while (batches[next].tick <= serverTick) interpolator.batch(batches[next++]);
      ({ tick } = interpolator.frame((frame * 1000) / rate));
      assert.ok(tick <= batches[next - 1].tick);
    }
    return batches[0].tick + welcome.physics_hz * 10 - tick;
  });
  assert.ok(Math.abs(slow - fast) < 3 && slow > 40 && slow < 70, `${slow} and ${fast} ticks behind`);
});
