// The whole connection against a model of the server, in virtual time.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { Reader } from '../../web/src/net/binary.js';
import { Connection } from '../../web/src/net/connection.js';
import '../../web/src/net/datagrams/carriers.js';
import { Channel } from '../../web/src/net/datagrams/channel.js';
import { fakeEndpoint } from './fake-endpoint.mjs';
import { Wire, seeded } from './wire.mjs';

const OFFER = { type: 'datagrams', port: 8080, path: '/datagrams/secret', hash: '00ff' };
const DELAY_MS = 40;
const BATCH_MS = 33;

const isPing = ([first]) => first === '{'.charCodeAt(0);

/** `writing` is the name by which this browser gives the stream to write to. */
function fakeWebTransport(sessions, writing) {
  return class {
    closed = new Promise(() => {});
    ready = new Promise((open, fail) => Object.assign(this, { open, fail }));
    written = [];

    constructor(url, options) {
      sessions.push(Object.assign(this, { url, options }));
      const writable = new WritableStream({ write: (datagram) => void this.written.push(datagram) });
      const readable = new ReadableStream({ start: (incoming) => void (this.incoming = incoming) });
      this.datagrams = { readable, [writing]: writing === 'writable' ? writable : () => writable };
    }

    close() {
      this.isClosed = true;
    }
  };
}

/** A connection that has been offered datagrams, and has asked for a session. */
async function offered({ offer = OFFER, writing = 'writable' } = {}) {
  const { endpoint, sockets, timers, pass } = fakeEndpoint();
  const [sessions, heard] = [[], []];
  endpoint.WebTransport = fakeWebTransport(sessions, writing);
  const listener = { message: (message) => heard.push(message), failed: ({ code }) => heard.push(code) };
  const connection = new Connection(endpoint, {}, listener);
  sockets[0].welcome().say(offer);
  while (!sessions.length) await settle();
  heard.length = 0;
  return { connection, sockets, sessions, heard, timers, pass, now: endpoint.clock.performance.now };
}

/** A match on datagrams. The server sends a batch every 33 ms, and notes when each input comes. */
async function playing({ faults, ...options } = {}) {
  const rig = await offered(options);
  const { connection, now } = rig;
  const [[socket], [session], server, random] = [rig.sockets, rig.sessions, new Channel(), seeded(7)];
  const way = () => ({
    socket: new Wire(random, { delayMs: DELAY_MS }),
    datagrams: new Wire(random, { delayMs: DELAY_MS, ...faults }),
  });
  const match = { ...rig, server, up: way(), down: way(), inputs: [], sentAt: [], tick: 0, datagrams: 0 };
  socket.sent.length = 0;
  session.open();
  socket.say({ type: 'packets' });
  assert.deepEqual(socket.sent, [Uint8Array.of(0, 0, 0)]);

  function serve(packet, isDatagram) {
    if (isPing(packet)) return;
    for (const record of server.receive(packet, isDatagram, now()))
      if (typeof record !== 'string') match.inputs.push({ seq: new Reader(record).unsigned(), at: now() });
  }

  async function step() {
    const { up, down } = match;
    match.datagrams += session.written.filter((packet) => !isPing(packet)).length;
    for (const packet of socket.sent.splice(0)) up.socket.send(packet, now());
    for (const packet of session.written.splice(0)) up.datagrams.send(packet, now());
    for (const packet of up.socket.take(now())) serve(packet, false);
    for (const packet of up.datagrams.take(now())) serve(packet, true);
    if (now() % BATCH_MS === 0) {
      server.push(JSON.stringify({ type: 'batch', tick: ++match.tick }));
      if ((server.deadline ?? Infinity) <= now()) for (const packet of server.socketPackets()) down.socket.send(packet, now());
      for (const packet of server.datagrams()) down.datagrams.send(packet, now());
    }
    for (const packet of down.socket.take(now())) socket.onmessage({ data: packet.buffer });
    for (const packet of down.datagrams.take(now())) session.incoming.enqueue(packet);
    rig.pass(1);
    await settle();
  }

  match.play = async (ms, inputEveryMs = Infinity) => {
    for (let passed = 1; passed <= ms; passed++) {
      if (passed % inputEveryMs === 0) connection.send({ type: 'input', seq: match.sentAt.push(now()), tick: 1, direction: 1 });
      await step();
    }
  };
  /** How much longer than the wire's delay each input took. It checks that nothing was lost either way. */
  match.lateness = async () => {
    await match.play(500);
    const countsUp = (numbers) => assert.deepEqual(numbers, numbers.map((_, index) => index + 1));
    countsUp(match.inputs.map(({ seq }) => seq));
    countsUp(match.heard.map(({ tick }) => tick));
    assert.ok(match.inputs.length === match.sentAt.length && match.heard.length >= match.tick - 5);
    return match.inputs.map(({ seq, at }) => at - match.sentAt[seq - 1] - DELAY_MS);
  };
  await match.play(500);
  return match;
}

test('a session is opened where the offer says, with its hash if it has one', async () => {
  const [{ url, options }] = (await offered()).sessions;
  assert.equal(url, 'https://game:8080/datagrams/secret');
  assert.deepEqual(options.serverCertificateHashes, [{ algorithm: 'sha-256', value: Uint8Array.of(0, 255) }]);
  const [named] = (await offered({ offer: { ...OFFER, host: '[::1]', hash: undefined } })).sessions;
  assert.deepEqual([named.url, named.options], ['https://[::1]:8080/datagrams/secret', { requireUnreliable: true }]);
});

for (const writing of ['writable', 'createWritable']) {
  test(`a match moves over to datagrams, in a browser that has \`${writing}\``, async () => {
    const match = await playing({ writing });
    match.up.socket.isCut = match.down.socket.isCut = true;
    await match.play(1000, 100);
    assert.ok(Math.max(...(await match.lateness())) <= 1);
    assert.equal(match.connection.carrier, 'datagrams');
  });
}

for (const [device, everyMs] of [['keys', 100], ['a pointer', 17]]) {
  test(`at 5% loss, with duplicates and reordering, 99% of the inputs of ${device} are within the margin`, async () => {
    const match = await playing({ faults: { loss: 0.05, duplicates: 0.1, jitterMs: 3 } });
    await match.play(300 * everyMs, everyMs);
    assert.ok((await match.lateness()).filter((ms) => ms > 21).length <= 3);
  });
}

test('a pointer sends one datagram for each input, and acknowledgements ride on those', async () => {
  const match = await playing();
  await match.play(170, 17);
  match.datagrams = 0;
  await match.play(1700, 17);
  assert.equal(match.datagrams, 100);
});

for (const ways of [['up'], ['down'], ['up', 'down']]) {
  test(`with datagrams cut ${ways.join(' and ')}, play moves to the socket and back, and loses nothing`, async () => {
    const match = await playing();
    const cut = (isCut) => ways.forEach((way) => (match[way].datagrams.isCut = isCut));
    cut(true);
    await match.play(1000, 17);
    assert.equal(match.connection.carrier, 'WebSocket');
    await match.play(3000, 17);
    cut(false);
    await match.play(300, 17);
    assert.equal(match.connection.carrier, 'datagrams');
    const lateness = await match.lateness();
    assert.ok(Math.max(...lateness) <= 250 && Math.max(...lateness.slice(15)) <= 1, `${lateness}`);
  });
}

test('a lone input is moved to the socket though nothing else happens', async () => {
  const match = await playing();
  match.up.datagrams.isCut = match.down.datagrams.isCut = true;
  match.connection.send({ type: 'input', seq: match.sentAt.push(match.now()), direction: 1 });
  match.pass(151);
  assert.ok(match.sockets[0].sent.some(({ length }) => length > 6));
});

test('a keyframe of three datagrams, and the result behind it, come whole and in order', async () => {
  const match = await playing({ faults: { loss: 0.3, jitterMs: 60 } });
  const last = [{ type: 'batch', grid: 'x'.repeat(2500) }, { type: 'game_over' }];
  for (const message of last) match.server.push(JSON.stringify(message));
  await match.play(500);
  const at = match.heard.findIndex(({ grid }) => grid);
  assert.deepEqual(match.heard.slice(at, at + 2), last);
});

test('while no session opens the socket is used as ever, and the tries become rarer', async () => {
  const { connection, sockets, sessions, pass, now } = await offered();
  const triedAt = [];
  while (now() < 40_000) {
    sessions.at(-1).fail(new Error('blocked'));
    await settle();
    const tries = sessions.length;
    sockets[0].say({ type: 'pong', id: 0 });
    pass(1001);
    if (sessions.length > tries) triedAt.push(Math.floor(now() / 1000));
  }
  assert.deepEqual(triedAt, [2, 6, 14, 30]);
  const input = { type: 'input', seq: 1, direction: 1 };
  connection.send(input);
  assert.deepEqual([sockets[0].sent.at(-1), connection.carrier], [input, 'WebSocket']);
});

test('a new offer replaces the session, and the stream carries on', async () => {
  const match = await playing();
  match.server.push(JSON.stringify({ ...OFFER, path: '/datagrams/next' }));
  while (match.sessions.length < 2) await match.play(10);
  assert.deepEqual([match.sessions[0].isClosed, match.sessions[1].url.slice(-4)], [true, 'next']);
  await match.play(500, 50);
  await match.lateness();
});

test('a new socket starts afresh, without the old session', async () => {
  const { connection, sockets, sessions, pass } = await playing();
  sockets[0].onclose({ code: 1012 });
  pass(101);
  const input = { type: 'input', seq: 1, direction: 1 };
  sockets[1].welcome();
  connection.send(input);
  assert.deepEqual([sessions[0].isClosed, sockets[1].sent.at(-1), connection.carrier], [true, input, 'WebSocket']);
});

test('a datagram between a fatal error and its close frame does not hide the error', async () => {
  const { sockets, heard, timers, play } = await playing();
  sockets[0].say({ type: 'error', code: 'kicked', message: 'Out.' });
  await play(50);
  sockets[0].onclose({ code: 1008 });
  assert.deepEqual([heard.at(-1), timers.size], ['kicked', 0]);
});

test('a packet that makes no sense ends the socket, in a way that keeps the seat', async () => {
  const { sockets, sessions } = await playing();
  sessions[0].incoming.enqueue(Uint8Array.of(0, 0xff, 0x7f, 0));
  await settle();
  assert.equal(sockets[0].closedWith, 4000);
});
