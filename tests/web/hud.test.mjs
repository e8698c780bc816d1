import assert from 'node:assert/strict';
import { test } from 'node:test';
import { tasksOf } from '../../web/src/play/hud.js';

const kinds = [
  { role: 'brick' },
  { role: 'gate' },
  { role: 'exit', label: 'Hall' },
  { role: 'exit', label: 'Side room' },
];
const rules = { kinds, targets: ['Lobby keys', 'Hall keys', 'Gold'] };

/** `cells` are the kinds on the board, and `counts` are out of 3. */
function tasks(cells, counts, lastMoved = 0, mode = rules) {
  const grid = { kind: cells, life: cells.map(() => 1) };
  const targets = counts.map((count) => ({ count, goal: 3, done: count === 3 }));
  const { exits, featured } = tasksOf(mode, { grid, targets, meters: { level: 0 } }, lastMoved);
  return featured.map((index) => (index === 'exit' ? exits.join() : mode.targets[index]));
}

test('with the keys done the task is the exit, and not the next level’s', () => {
  assert.deepEqual(tasks([0, 1], [2, 0, 0]), ['Lobby keys', 'Hall keys']);
  assert.deepEqual(tasks([0, 2], [3, 0, 0]), ['Hall']);
  assert.deepEqual(tasks([0, 2], [3, 0, 1]), ['Hall', 'Gold']);
});

test('an exit is no task while a gate is shut, or in a mode with no gates', () => {
  assert.deepEqual(tasks([1, 3], [3, 0, 0]), ['Hall keys', 'Gold']);
  assert.deepEqual(tasks([0], [0, 0, 0], 0, { ...rules, kinds: [kinds[2]] }), ['Lobby keys', 'Hall keys']);
});

test('the target that moved last comes first', () => {
  assert.deepEqual(tasks([1], [1, 0, 1], 2), ['Gold', 'Lobby keys']);
});
