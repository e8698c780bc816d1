// Repeating and acknowledging, with no carrier and no clock: the page's half of the server's `datagram/channel.rs`.

import type { Input } from '../../../types/wire';
import { Reader } from '../binary.js';

/** With its head a packet is under 1,000 bytes, which fits a datagram in every browser. */
const PIECE_BYTES = 980;
/** The most that is repeated. More than this is left to the socket. */
const WINDOW_BYTES = 4 * PIECE_BYTES;
/** Four batches at the usual rate. A false alarm costs only some bytes on the socket. */
const PROOF_LASTS_MS = 150;
/** The flag that says that a datagram has come since the last ones were sent. */
const HEARD = 1;

/** One message of a stream, in the form that a WebSocket would give it. */
export type StreamRecord = string | Uint8Array;

function unsigned(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...unsigned(Math.floor(value / 128))];
}

function joined(first: ArrayLike<number>, second: ArrayLike<number>) {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

export function encodeInput({ seq = 0, tick, direction, target, action }: Input) {
  const steering = target != null ? 4 : direction != null ? direction + 2 : 0;
  return Uint8Array.from([
    ...unsigned(seq),
    ...unsigned(tick == null ? 0 : tick + 1),
    steering + (action ? 8 : 0),
    ...(target == null ? [] : unsigned(target < 0 ? -2 * target - 1 : 2 * target)),
  ]);
}

/**
 * Gives each record to the other side once and in order, over whichever carrier is first.
 *
 * Each way is one stream of bytes. Datagrams always start at the first byte that is not acknowledged, so what comes out
 * of order need not be kept. Unless they are proven to work, the same bytes go on the socket too.
 */
export class Channel {
  /** A datagram has brought bytes since the last ones were sent. */
  owesAck = false;
  /** When datagrams were last known to go both ways. */
  provenAt = -Infinity;
  /** The bytes that datagrams repeat. They begin at `#start` in this side's stream. */
  #waiting = new Uint8Array();
  #start = 0;
  /** The socket has carried whatever the other side lacks of the bytes before this. */
  #onSocket = 0;
  /** How many bytes of the other side's stream have come. */
  #received = 0;
  /** The last of those, which are not yet a whole record. */
  #unread: Uint8Array = new Uint8Array();
  #hasHeard = false;

  /** From when on some bytes need the socket, unless an acknowledgement comes. Null while none do. */
  get deadline() {
    if (this.#onSocket === this.#end) return null;
    return this.#waiting.length > WINDOW_BYTES ? -Infinity : this.provenAt + PROOF_LASTS_MS;
  }

  isProven(now: number) {
    return now < this.provenAt + PROOF_LASTS_MS;
  }

  push(record: StreamRecord) {
    const isText = typeof record === 'string';
    const bytes = isText ? new TextEncoder().encode(record) : record;
    this.#waiting = joined(this.#waiting, joined(unsigned(bytes.length * 2 + Number(!isText)), bytes));
  }

  /** Gives the records that this packet completes. It throws on one that the other side cannot have meant. */
  receive(packet: Uint8Array, isDatagram: boolean, now: number): StreamRecord[] {
    const head = new Reader(packet);
    const [flags, ack, offset] = [head.byte(), head.unsigned(), head.unsigned()];
    const piece = head.rest;
    if (ack > this.#end || (!isDatagram && offset > this.#received))
      throw new RangeError('a packet does not fit the streams');
    this.#forget(ack);
    if (isDatagram) {
      this.#hasHeard = true;
      this.owesAck ||= piece.length > 0;
      if (flags & HEARD) this.provenAt = now;
    }
    if (offset > this.#received) return [];
    const fresh = piece.subarray(this.#received - offset);
    this.#received += fresh.length;
    this.#unread = joined(this.#unread, fresh);
    return this.#takeRecords();
  }

  /** The packets with all that the socket has not carried, or one empty packet. */
  socketPackets() {
    const packets = this.#packets(0, this.#onSocket);
    this.#onSocket = this.#end;
    if (this.#waiting.length > WINDOW_BYTES) this.#forget(this.#end);
    return packets;
  }

  /** The packets with all that waits, or one empty packet. See to the `deadline` first, which holds these to four. */
  datagrams() {
    const packets = this.#packets(this.#hasHeard ? HEARD : 0, this.#start);
    this.#hasHeard = this.owesAck = false;
    return packets;
  }

  get #end() {
    return this.#start + this.#waiting.length;
  }

  #forget(before: number) {
    if (before <= this.#start) return;
    this.#waiting = this.#waiting.subarray(before - this.#start);
    this.#start = before;
    this.#onSocket = Math.max(this.#onSocket, before);
  }

  #packets(flags: number, offset: number) {
    const packets = [];
    do {
      const piece = this.#waiting.subarray(offset - this.#start).subarray(0, PIECE_BYTES);
      packets.push(joined([flags, ...unsigned(this.#received), ...unsigned(offset)], piece));
      offset += piece.length;
    } while (offset < this.#end);
    return packets;
  }

  #takeRecords() {
    const records = [];
    // A record's head is whole once it has a byte without the top bit.
    while (this.#unread.some((byte) => byte < 128)) {
      const reader = new Reader(this.#unread);
      const head = reader.unsigned();
      const [length, { rest }] = [Math.floor(head / 2), reader];
      if (rest.length < length) break;
      const bytes = rest.subarray(0, length);
      records.push(head % 2 ? bytes : new TextDecoder().decode(bytes));
      this.#unread = rest.subarray(length);
    }
    return records;
  }
}
