import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { TYPES_FILE, wireTypes } from './wire-types.mjs';

test('the wire types are what the schema generates', async () => {
  assert.equal(await readFile(TYPES_FILE, 'utf8'), await wireTypes(), 'run `npm run wire-types` in tests/');
});
