import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Connection } from '../../web/src/net/connection.js';
import { fakeEndpoint } from './fake-endpoint.mjs';

function rig(join = { name: 'Ada' }) {
  const { endpoint, sockets, timers, pass } = fakeEndpoint();
  const heard = [];
  const connection = new Connection(endpoint, join, {
    message: () => {},
    pong: (tick, sentAt) => heard.push({ tick, sentAt }),
    silent: () => {},
    dropped: () => heard.push('dropped'),
    failed: ({ code }) => heard.push(code),
  });
  return { connection, sockets, heard, pass, timers };
}

test('a dropped socket is replaced by one that asks for the same seat', () => {
  const { sockets, heard, pass } = rig({ name: 'Ada', mode: 'rush' });
  sockets[0].welcome().onclose({ code: 1006 });
  pass(101);
  const { room, token, mode } = sockets[1].accept().sent[0];
  assert.deepEqual([room, token, mode, heard], ['BCDFGH', 'secret', null, ['dropped']]);
});

test('a restart is waited out', () => {
  const { sockets, heard, pass } = rig();
  sockets[0].welcome().refuse('restarting', 1012);
  for (let tries = 0; tries < 20; tries++) {
    pass(1501);
    sockets.at(-1).onclose({ code: 1006 });
  }
  assert.deepEqual(heard, Array(21).fill('dropped'));
});

test('a fatal refusal ends it, with nothing left running', () => {
  const { sockets, heard, timers } = rig();
  sockets[0].welcome().refuse('replaced', 1008);
  assert.deepEqual([heard, timers.size], [['replaced'], 0]);
});

test('an error that was not fatal is not blamed for a later drop', () => {
  const { sockets, heard } = rig();
  sockets[0].welcome().refuse('not_host', 1006);
  assert.deepEqual(heard, ['dropped']);
});

test('a first join gives up soon, with the cause', () => {
  const { sockets, heard, pass } = rig();
  while (heard.at(-1) !== 'overloaded' && sockets.length < 5) {
    sockets.at(-1).accept().refuse('overloaded', 1013);
    pass(1501);
  }
  assert.deepEqual(heard, ['dropped', 'dropped', 'overloaded']);
});

test('a silent socket is given up, in a way that keeps the seat', () => {
  const { sockets, pass } = rig();
  sockets[0].welcome();
  pass(7000);
  assert.deepEqual([sockets.length, sockets[0].closedWith], [2, 4000]);
});

test('a batch that cannot be read is made up for by joining again', () => {
  const { sockets, heard } = rig();
  sockets[0].welcome().onmessage({ data: Uint8Array.of(0x20, 0x13, 0xd8).buffer });
  assert.deepEqual(heard, ['dropped']);
});

test('a pong is paired with its ping', () => {
  const { connection, sockets, heard, pass } = rig();
  sockets[0].welcome();
  pass(30);
  connection.ping();
  pass(40);
  sockets[0].say({ type: 'pong', id: sockets[0].sent.at(-1).id, tick: 9 });
  assert.deepEqual(heard, [{ tick: 9, sentAt: 30 }]);
});

test('a socket that never opens is told apart from one that is lost later', () => {
  const [blocked, lost] = [rig(), rig()];
  lost.sockets[0].accept();
  for (const { pass } of [blocked, lost]) pass(20_000);
  assert.deepEqual([blocked.heard.at(-1), lost.heard], ['never_opened', ['unreachable']]);
});

test('a first socket that hangs while it connects is replaced, three times in all', () => {
  const [lucky, blocked] = [rig(), rig()];
  lucky.pass(3200);
  assert.deepEqual([lucky.sockets.length, lucky.sockets[0].closedWith], [2, 4000]);
  // A slow link gets longer for its second try.
  lucky.pass(5000);
  assert.equal(lucky.sockets[1].welcome().sent[0].type, 'join');
  assert.deepEqual(lucky.heard, ['dropped']);

  blocked.pass(60_000);
  assert.deepEqual([blocked.heard, blocked.timers.size], [['dropped', 'dropped', 'never_opened'], 0]);
});

test('the newest input is repeated on the socket, but a pointer only once it rests', () => {
  const { connection, sockets, pass } = rig();
  const { sent } = sockets[0].welcome();
  const steer = (seq, ms) => (connection.send({ type: 'input', seq, tick: seq, direction: 1 }), pass(ms));
  steer(1, 100);
  for (const seq of [2, 3, 4, 5]) steer(seq, 17);
  pass(300);
  assert.deepEqual(sent.slice(1).map(({ seq }) => seq), [1, 1, 1, 2, 2, 2, 3, 4, 5, 5, 5]);
});
