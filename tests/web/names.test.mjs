import assert from 'node:assert/strict';
import { test } from 'node:test';
import { distinctNames } from '../../web/src/names.js';

test('equal names are numbered in order, and others are left alone', () => {
  assert.deepEqual(distinctNames(['Ada', null, 'Bo', 'Ada', 'Ada']), ['Ada', null, 'Bo', 'Ada 2', 'Ada 3']);
});

test("a number never makes someone else's name", () => {
  assert.deepEqual(distinctNames(['Ada', 'Ada', 'ada 2']), ['Ada', 'Ada 3', 'ada 2']);
});

test('names that only look equal are numbered too', () => {
  const names = ['Zo\u00eb', 'Zoe\u0308', 'ZO\u00cb', 'Zo\u200d\u00eb'];
  assert.deepEqual(distinctNames(names), [names[0], `${names[1]} 2`, `${names[2]} 3`, `${names[3]} 4`]);
});
