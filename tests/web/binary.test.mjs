import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodeBatch } from '../../web/src/net/binary.js';
import { bytesOf, extreme, real } from './fixture.mjs';

for (const [name, batches] of Object.entries({ real, extreme })) {
  test(`${name} batches decode to what Rust writes as JSON`, () => {
    assert.ok(batches.length > 0);
    for (const batch of batches)
      assert.deepEqual({ type: 'batch', ...decodeBatch(bytesOf(batch)) }, batch.json);
  });
}

test('a cut frame is an error', () => {
  assert.throws(() => decodeBatch(Uint8Array.of(0x20, 0x13, 0xd8)), /ends too soon/);
});

test('an update from a later version is passed on for others to ignore', () => {
  const json = Buffer.from('{"type":"confetti"}');
  const { updates } = decodeBatch(Uint8Array.of(0x20, 31 << 3, json.length, ...json));
  assert.deepEqual(updates, [{ type: 'confetti', tick: 8 }]);
});
