/** @import { Clock } from '../../types/client' */
/** @import { ClientMessage, ErrorCode, Join, ServerMessage } from '../../types/wire' */

import { decodeBatch } from './binary.js';

/**
 * Why a connection has ended for good: the server's refusal, or `unreachable`.
 * @typedef {{ code: ErrorCode | 'unreachable', message: string }} Failure
 *
 * @typedef {object} Link What the connection runs on. Under Node, `WebSocket` is the class of the `ws` package.
 * @property {string} url
 * @property {typeof WebSocket} WebSocket
 * @property {Clock} clock
 *
 * @typedef {object} Listener
 * @property {(message: ServerMessage) => void} message
 * @property {(tick: number | null, sentAt: number) => void} pong
 * @property {() => void} dropped It is trying again, and a `welcome` will follow if that works.
 * @property {(failure: Failure) => void} failed
 */

const PROTOCOL = 1;
const BEAT_MS = 500;
/** Beats without a word from the server before the socket counts as dead. Throttled timers only lengthen that. */
const SILENT_BEATS = 12;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1500;
/** A first join fails fast, as someone is waiting to hear why. A seat is worth trying for through a restart. */
const JOIN_PATIENCE_MS = 2500;
const REJOIN_PATIENCE_MS = 120_000;
/** Close codes after which the same join may work: restarting, and try again later. */
const PASSING = [1012, 1013];
/** Close codes by which the server ends things on purpose. Any other is the network's doing. */
const FINAL = [1000, 1008, 1009, 1011];
/** Any close code but 1000 has the server hold the seat. */
const MAY_RETURN = 4000;

/** One place in a room, held through as many sockets as it takes. */
export class Connection {
  #link;
  #join;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #welcomed = false;
  #retries = 0;
  #giveUpAt;
  #silentBeats = 0;
  #pingId = 0;
  /** @type {Map<number, number>} When each unanswered ping was sent. */
  #pings = new Map();
  /** @type {Failure | null} The newest message, if that was an error. A close frame makes it fatal. */
  #refusal = null;

  /**
   * @param {Link} link
   * @param {Omit<Join, 'protocol'>} join
   * @param {Listener} listener
   */
  constructor(link, join, listener) {
    this.#link = link;
    this.#join = join;
    this.#listener = listener;
    this.#giveUpAt = this.#now + (join.token ? REJOIN_PATIENCE_MS : JOIN_PATIENCE_MS);
    this.#open();
  }

  /**
   * Drops the message while there is no socket: a `welcome` starts everything afresh.
   * @param {ClientMessage} message
   */
  send(message) {
    if (this.#socket?.readyState === 1) this.#socket.send(JSON.stringify(message));
  }

  ping() {
    this.#pings.set(++this.#pingId, this.#now);
    this.#pings.delete(this.#pingId - SILENT_BEATS);
    this.send({ type: 'ping', id: this.#pingId });
  }

  /** The listener hears nothing more. */
  close() {
    const socket = this.#socket;
    this.#socket = null;
    this.#link.clock.clearTimeout(this.#timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close(MAY_RETURN);
  }

  get #now() {
    return this.#link.clock.performance.now();
  }

  #open() {
    const socket = (this.#socket = new this.#link.WebSocket(this.#link.url));
    this.#welcomed = false;
    this.#refusal = null;
    this.#silentBeats = 0;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => this.send({ type: 'join', protocol: PROTOCOL, format: 'binary', ...this.#join });
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code }) => this.#lost(code);
    // A close event follows, and says more.
    socket.onerror = () => {};
    this.#beat();
  }

  #beat() {
    this.#timer = this.#link.clock.setTimeout(() => this.#beat(), BEAT_MS);
    if (++this.#silentBeats > SILENT_BEATS) this.#lost(0);
    else if (this.#welcomed) this.ping();
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    /** @type {ServerMessage} */
    let message;
    try {
      message =
        typeof data === 'string' ? JSON.parse(data) : { type: 'batch', ...decodeBatch(new Uint8Array(data)) };
    } catch {
      // A view that has missed a batch is wrong, and joining again brings a keyframe.
      this.#lost(0);
      return;
    }
    this.#silentBeats = 0;
    this.#refusal = message.type === 'error' ? { code: message.code, message: message.message } : null;
    if (message.type === 'welcome') {
      this.#welcomed = true;
      this.#retries = 0;
      this.#join = { ...this.#join, room: message.room, token: message.token, mode: null };
    }
    if (message.type === 'pong') {
      const sentAt = this.#pings.get(message.id);
      if (sentAt != null) this.#listener.pong(message.tick ?? null, sentAt);
    } else {
      this.#listener.message(message);
    }
  }

  /** @param {number} code The close frame's. */
  #lost(code) {
    this.close();
    if (this.#welcomed) this.#giveUpAt = this.#now + REJOIN_PATIENCE_MS;
    const refusal = FINAL.includes(code) || PASSING.includes(code) ? this.#refusal : null;
    if ((refusal && FINAL.includes(code)) || this.#now >= this.#giveUpAt) {
      this.#listener.failed(refusal ?? { code: 'unreachable', message: 'The server does not answer.' });
      return;
    }
    // Chance keeps a restarted server's players from all knocking at once.
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#retries++, LONGEST_RETRY_MS) * (1 - Math.random() / 2);
    this.#timer = this.#link.clock.setTimeout(() => this.#open(), wait);
    this.#listener.dropped();
  }
}
