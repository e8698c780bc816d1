import assert from 'node:assert/strict';
import { test } from 'node:test';
import { copyExtras } from '../../web/src/net/view.js';
import { Cues } from '../../web/src/play/cues.js';

const setup = {
  seat: 3,
  rules: {
    sides: [
      [3, 0],
      [1, 2],
    ],
    smash: { window: 2, recovery: 10 },
  },
};
const scene = (tick, events, extras) => ({ tick, events, balls: [], extras: { ...copyExtras(), ...extras } });

test("a side's points are shown once, for whoever earned them", () => {
  const score = (seat, total) => ({ type: 'score', tick: 5, seat, points: 1, total });
  const events = [score(0, 1), score(3, 1), score(1, 1), score(2, 1), score(1, 2), score(2, 2)];
  assert.deepEqual(new Cues(setup).of(scene(5, events)), [score(0, 1), score(1, 1), score(1, 2)]);
});

test('a catch names its pickup, though that left the scene before the news came', () => {
  const cues = new Cues(setup);
  cues.of(scene(1, [], { pickups: [4, 5].map((id) => ({ id, seat: 1, kind: 'shield' })) }));
  cues.of(scene(2, []));
  const ends = [4, 5].map((id) => ({ type: 'pickup_end', tick: 2, id, caught: id === 5 }));
  assert.deepEqual(cues.of(scene(9, ends)), [{ type: 'catch', tick: 2, seat: 1, kind: 'shield' }]);
});

test('the end of the own recovery is a cue, once', () => {
  const cues = new Cues(setup);
  const told = [1, 12, 13, 14].flatMap((tick) => cues.of(scene(tick, [], { swings: [0, null, null, 1] })));
  assert.deepEqual(told, [{ type: 'recovered', tick: 13, seat: 3 }]);
});
