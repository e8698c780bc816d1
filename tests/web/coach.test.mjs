import assert from 'node:assert/strict';
import { test } from 'node:test';
import { copyExtras } from '../../web/src/net/view.js';
import { Coach } from '../../web/src/play/coach.js';

const smash = { window: 2, recovery: 10 };

/** Gives a function that plays one tick, at 10 a second, and returns the lesson. */
function coached(rules, learnt = []) {
  const saved = { learnt };
  const setup = { arena: { size: 100 }, rules, physics_hz: 10, seat: 3 };
  const coach = new Coach(setup, learnt, (lessons) => (saved.learnt = lessons));
  let tick = 0;
  function step({ position = 50, cues = [], ...extras } = {}) {
    const players = [null, null, null, { paddle: { position }, standing: {} }];
    return coach.lesson({ tick: ++tick, players, extras: { ...copyExtras(), ...extras } }, cues);
  }
  return { coach, step, saved };
}

test('each lesson comes when it matters, and goes when the player has done it', () => {
  const { coach, step, saved } = coached({ smash });
  assert.deepEqual([step(), step({ position: 10 })], ['move', 'move'], "a bot's steering teaches nothing");
  coach.steered = true;
  assert.equal(step(), 'smash');
  assert.equal(step({ pickups: [{ seat: 1, kind: 'wide' }] }), 'smash');
  assert.equal(step({ pickups: [{ seat: 3, kind: 'wide' }] }), 'catch');
  assert.equal(step({ pickups: [{ seat: 3, kind: 'narrow' }] }), 'dodge');
  assert.equal(step({ swings: [null, null, null, 5] }), 'recover');
  assert.equal(step({ cues: [{ type: 'smash', seat: 1 }] }), 'smash');
  assert.equal(
    step({
      cues: [
        { type: 'smash', seat: 3 },
        { type: 'catch', seat: 3, kind: 'wide' },
      ],
    }),
    null,
  );
  assert.deepEqual(saved.learnt, ['move', 'smash', 'catch']);
});

test('a lesson that is never followed stops by itself', () => {
  const { step, saved } = coached({ smash });
  const shown = Array.from({ length: 450 }, () => step());
  assert.deepEqual(
    [[...new Set(shown)], saved.learnt],
    [
      ['move', 'smash', null],
      ['move', 'smash'],
    ],
  );
});

test('nothing is taught that has been learnt, or that the mode lacks', () => {
  assert.equal(coached({ smash }, ['move', 'smash']).step(), null);
  assert.equal(coached({}, ['move']).step(), null);
});
