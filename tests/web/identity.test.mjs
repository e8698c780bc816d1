import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playerKey, replaceKey, storedKey } from '../../web/src/identity.js';

function useStorage(overrides) {
  const items = new Map();
  const localStorage = {
    getItem: (name) => items.get(name) ?? null,
    setItem: (name, value) => items.set(name, value),
    removeItem: (name) => items.delete(name),
    ...overrides,
  };
  globalThis.window = { localStorage };
  return items;
}

test('a key is made on first use, and kept until it is removed', () => {
  useStorage();
  assert.equal(storedKey(), null);
  const key = playerKey();
  assert.match(key, /^[0-9a-f]{32}$/);
  assert.equal(playerKey(), key);
  replaceKey(null);
  assert.notEqual(playerKey(), key);
});

test('a damaged key is replaced, since the server would refuse every join with it', () => {
  useStorage().set('brickpong.key', 'not a key');
  assert.match(playerKey(), /^[0-9a-f]{32}$/);
});

test('a browser that cannot keep a key has none', () => {
  const refuse = () => {
    throw new DOMException('blocked', 'SecurityError');
  };
  for (const overrides of [{ setItem: refuse }, { setItem: refuse, getItem: refuse }]) {
    useStorage(overrides);
    assert.equal(playerKey(), null);
  }
});
