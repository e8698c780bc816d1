import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lineUp } from '../../web/src/records/wording.js';

const stay = (name, seat, points, more) => ({
  name,
  seat,
  points,
  bot: false,
  left: false,
  from: 0,
  ...more,
});
const summary = (match) =>
  lineUp(match).map(
    ({ name, points, late, left }) => `${name} ${points}${late ? ' late' : ''}${left ? ' left' : ''}`,
  );

test('everyone is listed with their own points, and those who left come last', () => {
  const participants = [
    stay('Ada', 0, 7, { player: 'a', left: true }),
    stay('Mortar', 1, 0, { bot: true, left: true }),
    stay('Bo', 1, 4, { from: 10 }),
    stay('Ricochet', 0, 2, { bot: true, from: 50 }),
  ];
  assert.deepEqual(summary({ participants }), ['Ricochet 2 late', 'Bo 4 late', 'Ada 7 left']);
});

test("one player's stays in a seat are one entry, and two guests with one name are two", () => {
  const participants = [
    stay('Ada', 0, 3, { player: 'a', left: true }),
    stay('Bo', 1, 1, { left: true }),
    stay('Bo', 1, 2, { from: 20 }),
    stay('Ada L', 0, 4, { player: 'a', from: 30 }),
  ];
  assert.deepEqual(summary({ participants }), ['Ada L 7', 'Bo 2 late', 'Bo 2 1 left']);
});

test('allies are listed side by side', () => {
  const participants = ['Ada', 'Bo', 'Cy', 'Di'].map((name, seat) => stay(name, seat, 0));
  const sides = [
    [3, 0],
    [1, 2],
  ];
  assert.deepEqual(summary({ participants, sides }), ['Di 0', 'Ada 0', 'Bo 0', 'Cy 0']);
});

test('a match that version 0.1.0 stored lists its seats', () => {
  const match = {
    names: ['Ada', null, 'Ada', null],
    bots: [false, false, false, false],
    scores: [5, 0, -1, 0],
  };
  for (const participants of [undefined, []]) {
    assert.deepEqual(summary({ ...match, participants }), ['Ada 5', 'Ada 2 -1']);
  }
});
