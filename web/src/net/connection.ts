import type { ClientMessage, DatagramOffer, ErrorCode, Join, Refusal, ServerMessage } from '../../types/wire';
import { decodeBatch } from './binary.js';
import type { Carriers } from './datagrams/carriers.js';
import type { Endpoint } from './endpoint.js';

/** Why a connection has ended for good: the server's refusal, `unreachable`, or `never_opened` if no socket did. */
export interface Failure {
  code: ErrorCode | 'unreachable' | 'never_opened';
  message: string;
  /** The server's operator ended it, and the message has their reason. */
  byOperator?: true;
}

export interface Listener {
  message: (message: ServerMessage) => void;
  pong?: (tick: number | null, sentAt: number) => void;
  /** Nothing has come for at least this long. It is 0 when something has. */
  silent?: (ms: number) => void;
  /** It is trying again, and a `welcome` will follow if that works. */
  dropped?: () => void;
  failed: (failure: Failure) => void;
}

const PROTOCOL = 1;
const [CONNECTING, OPEN] = [0, 1];
/** What a room, a tournament and the ranked queue say to a client that they have let in. */
const JOIN_ANSWERS = ['welcome', 'tournament', 'searching'];
const HEARTBEAT_MS = 250;
const HEARTBEATS_PER_PING = 2;
/** Heartbeats with no message received before the socket counts as dead. Throttled timers only lengthen that. */
const MOST_SILENT_HEARTBEATS = 24;
/** Safari may leave a socket connecting for good where the next one opens at once. Later tries wait for longer. */
const OPENING_HEARTBEATS = 12;
/** A first join has this many tries at a socket that neither opens nor fails, however long they take. */
const HUNG_TRIES = 3;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1500;
/** A first join fails fast, because someone is waiting. A rejoin keeps trying for as long as a restart may take. */
const JOIN_TIMEOUT_MS = 2500;
const REJOIN_TIMEOUT_MS = 120_000;
/** Close codes after which the same join may work: restarting, and try again later. */
const RETRY_CODES = [1012, 1013];
/** Close codes by which the server ends things on purpose. Any other means a network fault. */
const FINAL_CODES = [1000, 1008, 1009, 1011];
/** Any close code but 1000 has the server hold the seat. */
const HOLD_SEAT_CODE = 4000;

/**
 * The waits before each repeat of the newest input. As a datagram a repeat is still in time for its tick. Over TCP it
 * shows the loss within a round trip, where a lone packet would wait for a timer.
 */
const REPEAT_MS = [8, 8];
/** Inputs that are closer than this are a pointer's. The next one is then the repeat, unless it fails to come. */
const STREAM_MS = 25;
const REPEAT_IN_STREAM_MS = [20, 8];

const failureOf = ({ code, message, reason }: Refusal): Failure => ({
  code,
  message,
  ...(reason != null && { byOperator: true }),
});

/** A WebSocket that reconnects by itself. It rejoins a room with the token of its last `welcome`. */
export class Connection {
  #endpoint;
  #join;
  #listener;
  #socket: WebSocket | null = null;
  /** Null until the server offers datagrams on this socket. */
  #carriers: Carriers | null = null;
  #timer = 0;
  #repeatTimer = 0;
  #inputAt = -Infinity;
  #everOpened = false;
  #welcomed = false;
  #retries = 0;
  /** Sockets in a row that were given up while they were still connecting. */
  #hung = 0;
  #giveUpAt;
  #silentHeartbeats = 0;
  #heartbeats = 0;
  #pingId = 0;
  /** When each unanswered ping was sent. */
  #pings = new Map<number, number>();
  /** The newest error, until the socket carries on after it. A close frame makes it fatal. */
  #refusal: Failure | null = null;

  constructor(endpoint: Endpoint, join: Omit<Join, 'protocol'>, listener: Listener) {
    this.#endpoint = endpoint;
    this.#join = join;
    this.#listener = listener;
    this.#giveUpAt = this.#now + (join.token ? REJOIN_TIMEOUT_MS : JOIN_TIMEOUT_MS);
    this.#open();
  }

  /** What inputs and batches travel on. */
  get carrier() {
    return this.#carriers?.usesDatagrams ? 'datagrams' : 'WebSocket';
  }

  /** Drops the message while there is no socket: a `welcome` starts everything afresh. */
  send(message: ClientMessage) {
    if (!this.#carriers?.send(message)) this.#sendPlain(message);
    if (message.type !== 'input' || this.#socket?.readyState !== OPEN) return;
    this.#repeat(message, this.#now - this.#inputAt < STREAM_MS ? REPEAT_IN_STREAM_MS : REPEAT_MS);
    this.#inputAt = this.#now;
  }

  ping() {
    this.#pings.set(++this.#pingId, this.#now);
    this.#pings.delete(this.#pingId - MOST_SILENT_HEARTBEATS);
    this.send({ type: 'ping', id: this.#pingId });
  }

  /** Closes the socket and stops reconnecting. The listener is not called again. */
  close() {
    const socket = this.#socket;
    this.#carriers?.close();
    this.#socket = this.#carriers = null;
    for (const timer of [this.#timer, this.#repeatTimer]) this.#endpoint.clock.clearTimeout(timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close(HOLD_SEAT_CODE);
  }

  get #now() {
    return this.#endpoint.clock.performance.now();
  }

  #sendPlain(message: ClientMessage) {
    if (this.#socket?.readyState === OPEN) this.#socket.send(JSON.stringify(message));
  }

  #repeat(input: ClientMessage, [wait, ...later]: number[]) {
    const { clock } = this.#endpoint;
    clock.clearTimeout(this.#repeatTimer);
    if (!wait) return;
    this.#repeatTimer = clock.setTimeout(() => {
      if (this.#carriers?.hasBegun) this.#carriers.repeat();
      else this.#sendPlain(input);
      this.#repeat(input, later);
    }, wait);
  }

  /** If their code cannot be fetched, play goes on over the socket. */
  async #acceptDatagrams(offer: DatagramOffer) {
    const socket = this.#socket;
    const code = await import('./datagrams/carriers.js').catch(() => null);
    if (!code || !socket || socket !== this.#socket) return;
    this.#carriers ??= new code.Carriers(this.#endpoint, socket, {
      record: (record) => this.#receive(record),
      broken: () => this.#lost(0),
    });
    this.#carriers.accept(offer);
  }

  #open() {
    const { url, protocols = [] } = this.#endpoint;
    const socket = (this.#socket = new this.#endpoint.WebSocket(url, protocols));
    this.#welcomed = false;
    this.#refusal = null;
    this.#silentHeartbeats = 0;
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.#everOpened = true;
      this.#hung = 0;
      this.send({ type: 'join', protocol: PROTOCOL, format: 'binary', compact: true, ...this.#join });
    };
    socket.onmessage = ({ data }) => {
      if (typeof data === 'string') this.#receive(data);
      else if (this.#carriers?.hasBegun) this.#carriers.receive(new Uint8Array(data), false);
      else this.#receive(new Uint8Array(data));
    };
    socket.onclose = ({ code }) => this.#lost(code);
    // A close event follows, and says more.
    socket.onerror = () => {};
    this.#heartbeat();
  }

  #heartbeat() {
    this.#timer = this.#endpoint.clock.setTimeout(() => this.#heartbeat(), HEARTBEAT_MS);
    // Silence is counted in heartbeats, not read from the clock, so a page that was frozen raises no alarm.
    const silence = this.#silentHeartbeats++;
    const isOpening = this.#socket?.readyState === CONNECTING;
    if (isOpening && silence >= Math.min(OPENING_HEARTBEATS * (this.#hung + 1), MOST_SILENT_HEARTBEATS)) {
      if (++this.#hung < HUNG_TRIES) this.#giveUpAt = Math.max(this.#giveUpAt, this.#now + JOIN_TIMEOUT_MS);
      this.#lost(0);
    } else if (silence >= MOST_SILENT_HEARTBEATS) {
      this.#lost(0);
    } else if (this.#welcomed) {
      if (++this.#heartbeats % HEARTBEATS_PER_PING === 0) this.ping();
      if (silence) this.#listener.silent?.(silence * HEARTBEAT_MS);
    }
  }

  #receive(data: string | Uint8Array) {
    let message: ServerMessage;
    try {
      message = typeof data === 'string' ? JSON.parse(data) : { type: 'batch', ...decodeBatch(data) };
    } catch {
      // A view that has missed a batch is wrong, and joining again brings a keyframe.
      this.#lost(0);
      return;
    }
    if (this.#silentHeartbeats > 1) this.#listener.silent?.(0);
    this.#silentHeartbeats = 0;
    if (message.type === 'error') this.#refusal = failureOf(message);
    // A datagram may come between an error and its close frame.
    else if (!this.#carriers) this.#refusal = null;
    if (JOIN_ANSWERS.includes(message.type)) {
      this.#welcomed = true;
      this.#retries = 0;
    }
    if (message.type === 'welcome') {
      const { room, token } = message;
      // The token carries the host's role from here, unless that is handed on.
      this.#join = { ...this.#join, room, token, mode: null, host_key: token ? null : this.#join.host_key };
    }
    if (message.type === 'pong') {
      const sentAt = this.#pings.get(message.id);
      if (sentAt != null) this.#listener.pong?.(message.tick ?? null, sentAt);
    } else if (message.type === 'datagrams') {
      this.#acceptDatagrams(message);
    } else if (message.type === 'packets') {
      this.#carriers?.begin();
    } else {
      this.#listener.message(message);
    }
  }

  /** @param code The close frame's. */
  #lost(code: number) {
    this.close();
    if (this.#welcomed) this.#giveUpAt = this.#now + REJOIN_TIMEOUT_MS;
    const refusal = FINAL_CODES.includes(code) || RETRY_CODES.includes(code) ? this.#refusal : null;
    if ((refusal && FINAL_CODES.includes(code)) || this.#now >= this.#giveUpAt) {
      const cause = this.#everOpened ? 'unreachable' : 'never_opened';
      this.#listener.failed(refusal ?? { code: cause, message: 'The server does not answer.' });
      return;
    }
    // Jitter keeps a restarted server's players from all reconnecting at once.
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.#retries++, LONGEST_RETRY_MS) * (1 - Math.random() / 2);
    this.#timer = this.#endpoint.clock.setTimeout(() => this.#open(), wait);
    this.#listener.dropped?.();
  }
}
