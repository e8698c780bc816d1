import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Session } from '../../web/src/net/session.js';
import { fakeEndpoint } from './fake-endpoint.mjs';

const WELCOME = {
  type: 'welcome',
  room: 'BCDFGH',
  seat: null,
  physics_hz: 120,
  broadcast_hz: 30,
  rules: { team: false },
};

function joined(phase) {
  const { endpoint, sockets, pass } = fakeEndpoint();
  const told = [];
  const session = new Session(endpoint, {}, (message) => message || told.push(session.stalled));
  const socket = sockets[0].accept().say(WELCOME).say({ type: 'room', phase });
  return { session, socket, told, pass };
}

for (const [phase, limitMs] of [
  ['countdown', 1500],
  ['playing', 1500],
  ['paused', 1500],
  ['lobby', 5000],
  ['results', 5000],
]) {
  test(`in ${phase}, silence is reported within ${limitMs} ms, and so is its end`, () => {
    for (let offset = 0; offset < 500; offset += 50) {
      const { socket, told, pass } = joined(phase);
      pass(offset);
      socket.say({ type: 'pong', id: 0 });
      pass(limitMs);
      assert.deepEqual(told, [true]);
      socket.say({ type: 'pong', id: 0 });
      assert.deepEqual(told, [true, false]);
    }
  });
}

test('a pause in which pongs come late by turns is not taken for silence', () => {
  const { socket, told, pass } = joined('paused');
  for (const gap of [950, 50, 950, 500, 950]) {
    pass(gap);
    socket.say({ type: 'pong', id: 0 });
  }
  assert.deepEqual(told, []);
});
