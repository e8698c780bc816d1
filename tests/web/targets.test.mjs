import assert from 'node:assert/strict';
import { test } from 'node:test';
import { targetFilter, targetWords } from '../../web/src/ui/targets.js';

const RULES = {
  targets: ['Clear the boards', 'Bonus: Keys to the exit', 'Bonus: Free the monkeys'],
  kinds: [{ role: 'brick' }, { role: 'gate', label: 'keys 1' }, { role: 'brick', label: 'key' }],
  levels: ['one', 'two'],
};
const boardOf = (kind) => ({ kind: [0, kind], life: [1, 1] });

test('keys are no bonus in a mode with gates', () => {
  assert.deepEqual(targetWords(RULES), ['Clear the boards', 'Keys to the exit', 'Bonus: Free the monkeys']);
  assert.deepEqual(targetWords({ ...RULES, kinds: [{ role: 'brick' }] }), RULES.targets);
});

test('keys are listed on a board with a gate or a key, until they are broken', () => {
  const matters = targetFilter(RULES);
  assert.deepEqual(matters(boardOf(0), []), [true, false, true]);
  for (const kind of [1, 2]) assert.deepEqual(matters(boardOf(kind), []), [true, true, true]);
  assert.deepEqual(matters(boardOf(1), Array(3).fill({ done: true })), [true, false, true]);
  assert.deepEqual(targetFilter({ ...RULES, levels: ['one'] })(boardOf(0), []), [true, true, true]);
});
