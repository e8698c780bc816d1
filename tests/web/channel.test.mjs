import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Channel, encodeInput } from '../../web/src/net/datagrams/channel.js';
import { Wire, seeded } from './wire.mjs';

/** Written by the server's tests. Bytes are in hexadecimal. */
const vectors = JSON.parse(readFileSync(new URL('../fixtures/datagrams.json', import.meta.url), 'utf8'));
const hexOf = (bytes) => Buffer.from(bytes).toString('hex');

test('an input is written as the server reads it', () => {
  assert.deepEqual(vectors.inputs.map(({ input }) => ({ input, bytes: hexOf(encodeInput(input)) })), vectors.inputs);
});

test("the server's datagrams are read and answered as its own client does", () => {
  const channel = new Channel();
  const session = vectors.session.map(({ datagram }) => {
    const records = channel
      .receive(Buffer.from(datagram, 'hex'), true, 0)
      .map((record) => (typeof record === 'string' ? { text: record } : { binary: hexOf(record) }));
    return { datagram, records, proven: channel.isProven(0), answer: hexOf(channel.datagrams()[0]) };
  });
  assert.deepEqual(session, vectors.session);
});

/** One side of a link. It flushes every 10 ms, as the protocol says to. */
class Side {
  channel = new Channel();
  sent = [];
  received = [];
  socketBytes = 0;

  send(record) {
    this.sent.push(record);
    this.channel.push(record);
  }

  flush(now, { socket, datagrams }) {
    if ((this.channel.deadline ?? Infinity) <= now) {
      for (const packet of this.channel.socketPackets()) {
        this.socketBytes += packet.length;
        socket.send(packet, now);
      }
    }
    const packets = this.channel.datagrams();
    assert.ok(packets.length <= 4 && packets.every(({ length }) => length <= 1000));
    for (const packet of packets) datagrams.send(packet, now);
  }

  hear(now, { socket, datagrams }) {
    for (const packet of socket.take(now)) this.received.push(...this.channel.receive(packet, false, now));
    for (const packet of datagrams.take(now)) this.received.push(...this.channel.receive(packet, true, now));
  }
}

/** Both sides send for 4 s, and then have 1.5 s to finish. `before` may change the wires on each step. */
function run(random, faults, recordBytes, before = () => {}) {
  const sides = [new Side(), new Side()];
  const ways = sides.map(() => ({ socket: new Wire(random, { delayMs: 300 }), datagrams: new Wire(random, faults) }));
  for (let now = 0; now < 5500; now += 10) {
    before(now, ways, sides);
    sides.forEach((side, index) => {
      side.hear(now, ways[1 - index]);
      if (now < 4000 && random() < 0.3) {
        const bytes = Uint8Array.from({ length: recordBytes() }, () => random() * 256);
        side.send(random() < 0.2 ? `é${now}` : bytes);
      }
      side.flush(now, ways[index]);
    });
  }
  assert.deepEqual(sides[0].received, sides[1].sent);
  assert.deepEqual(sides[1].received, sides[0].sent);
  return sides;
}

test('each record comes once and in order, under any loss, duplicates, reordering and outages', () => {
  for (let seed = 1; seed <= 60; seed++) {
    const random = seeded(seed);
    const faults = { delayMs: random() * 150, jitterMs: random() * 200, loss: random() ** 2, duplicates: random() / 2 };
    // Some are empty, some span several datagrams, and some are more than is ever repeated.
    const recordBytes = () => Math.floor(random() * [2, 200, 200, 3000, 9000][Math.floor(random() ** 3 * 5)]);
    const toggle = (_, ways) => ways.forEach(({ datagrams }) => (datagrams.isCut ^= random() < 0.01));
    try {
      run(random, faults, recordBytes, toggle);
    } catch (cause) {
      throw new Error(`seed ${seed}`, { cause });
    }
  }
});

test('at 5% loss the socket carries nothing, even of keyframes that span three datagrams', () => {
  let count = 0;
  const recordBytes = () => (++count % 60 ? 30 : 2500);
  const restart = (now, _, sides) => now === 500 && sides.forEach((side) => (side.socketBytes = 0));
  const sides = run(seeded(1), { delayMs: 40, jitterMs: 10, loss: 0.05 }, recordBytes, restart);
  assert.deepEqual(sides.map(({ socketBytes }) => socketBytes), [0, 0]);
});

test('a packet that the other side cannot have meant is refused', () => {
  const receive = (bytes, isDatagram) => new Channel().receive(Uint8Array.from(bytes), isDatagram, 0);
  assert.throws(() => receive([0, 0], true), /ends too soon/);
  assert.throws(() => receive([0, 1, 0], true), /does not fit/);
  assert.throws(() => receive([0, 0, 1, 1], false), /does not fit/);
  assert.deepEqual(receive([0, 0, 1, 1], true), []);
});
