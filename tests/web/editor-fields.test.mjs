import assert from 'node:assert/strict';
import { test } from 'node:test';
import { modeIdIn } from '../../web/src/mode-id.js';
import { isWithin, textOf, valueOf, withValue } from '../../web/src/editor/values.js';

const NUMBER = { type: 'number' };
const BY_PLAYERS = { type: ['integer', 'array'] };
const SIDES = { type: 'array', items: { type: 'array', items: { type: 'integer' } } };

test('a number is read as people type it, and what is unclear stays text for the server to refuse', () => {
  const typed = [' 90 ', '0,5', '.5', '−3', '９０', '', '1,000', '0x10', 'ten'];
  const read = typed.map((text) => valueOf(NUMBER, text));
  assert.deepEqual(read, [90, 0.5, 0.5, -3, 90, undefined, '1,000', '0x10', 'ten']);
});

test('a value comes back from its text', () => {
  for (const [schema, value] of [
    [BY_PLAYERS, 3],
    [BY_PLAYERS, [75, 60, 50, 45]],
    [SIDES, [[3, 0], [1]]],
    [{ type: 'string' }, '007'],
  ]) {
    assert.deepEqual(valueOf(schema, textOf(schema, value)), value);
  }
});

test('a value is set and removed by its path, in a copy', () => {
  const file = { targets: [{ id: 'a' }, { id: 'b' }] };
  assert.deepEqual(withValue(file, ['timer', 'seconds'], 9).timer, { seconds: 9 });
  assert.deepEqual(withValue(file, ['targets', 0], undefined), { targets: [{ id: 'b' }] });
  assert.deepEqual(withValue(file, ['targets', 1, 'id'], undefined).targets[1], {});
  assert.deepEqual(file, { targets: [{ id: 'a' }, { id: 'b' }] });
  assert.deepEqual(
    [isWithin('balls.radius_cap', 'balls.radius'), isWithin('sides[0]', 'sides')],
    [false, true],
  );
});

test('a shared mode’s id is found in a link, in a message, or typed in groups', () => {
  const id = '0123456789abcdef0123';
  const typed = [id, `Try https://a.test/?mode=${id}&x=1!`, `?edit=${id}.`, '01234 56789-ABCDE F0123'];
  assert.deepEqual(typed.map(modeIdIn), Array(4).fill(id));
  assert.deepEqual([id.slice(1), `${id}4`, 'arena'].map(modeIdIn), [null, null, null]);
});
