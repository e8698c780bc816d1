import assert from 'node:assert/strict';
import { beforeEach, test } from 'node:test';
import { Credentials } from '../../web/src/credentials.js';

const room = 'BCDFGH';
const secrets = ({ join: { token, host_key } }) => [token, host_key];

function newStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

const openTab = () => (globalThis.window.sessionStorage = newStorage());

beforeEach(() => {
  globalThis.window = { sessionStorage: newStorage(), localStorage: newStorage() };
});

test('a lone seat goes to a new tab only once its own has closed, and until it is given up', () => {
  const inNewTab = (request = { room }) => (openTab(), new Credentials(request).join.token);
  const first = new Credentials({ room });
  first.welcomed(room, 'token');
  first.keepLoneSeat({});
  assert.equal(inNewTab(), null);
  first.keepLoneSeat({ isLeft: true });
  assert.deepEqual(
    [inNewTab(), inNewTab({ room, spectate: true }), inNewTab({ room: 'CDFGHJ' })],
    ['token', null, null],
  );
  first.forgetToken();
  assert.equal(inNewTab(), null);
});

test('after a reload the token is tried, then the host key, then neither, and then no more', () => {
  const first = new Credentials({ room, host_key: 'host' });
  assert.deepEqual(secrets(first), [null, 'host']);
  first.welcomed(room, 'token');

  const reloaded = new Credentials({ room });
  const tries = [secrets(reloaded)];
  while (reloaded.forgetRefused()) tries.push(secrets(reloaded));
  assert.deepEqual(tries, [
    ['token', null],
    [null, 'host'],
    [null, null],
  ]);
});

test('a host who has handed the role on does not claim it again', () => {
  new Credentials({ room, host_key: 'host' }).forgetHostKey();
  assert.deepEqual(secrets(new Credentials({ room })), [null, null]);
});

test('watching a room does not take back a seat in it', () => {
  new Credentials({ room }).welcomed(room, 'token');
  assert.deepEqual(secrets(new Credentials({ room, spectate: true })), [null, null]);
});

test('with storage blocked, the secrets last as long as the page', () => {
  globalThis.window = {};
  const credentials = new Credentials({ room, host_key: 'host' });
  assert.deepEqual([...secrets(credentials), credentials.join.key], [null, 'host', null]);
  credentials.welcomed(room, 'token');
  assert.deepEqual(secrets(credentials), ['token', null]);
});
