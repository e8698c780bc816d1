/** @import { ClientMessage, Join, ServerMessage } from '../../types/wire' */
/** @import { Endpoint, Failure } from '../net/connection.js' */

import { Connection } from '../net/connection.js';

const REOPEN_MS = 3000;
/** Failures that say nothing against the join itself. @type {Failure['code'][]} */
const PASSING = [
  'unreachable',
  'never_opened',
  'restarting',
  'unavailable',
  'overloaded',
  'too_many_connections',
];

/**
 * @typedef {object} ContestListener
 * @property {(message: ServerMessage) => void} message
 * @property {() => void} [dropped] It is trying again, and a message will follow if that works.
 * @property {(failure: Failure) => void} failed
 */

/**
 * The socket on which a tournament, the ranked queue or the daily board gives news and reservations. Once it has
 * been answered it outlasts any outage, since a big screen has nobody to press "Try again".
 */
export class ContestSocket {
  #endpoint;
  #join;
  #listener;
  #connection;
  #answered = false;
  #timer = 0;

  /**
   * @param {Endpoint} endpoint
   * @param {Omit<Join, 'protocol'>} join
   * @param {ContestListener} listener
   */
  constructor(endpoint, join, listener) {
    this.#endpoint = endpoint;
    this.#join = join;
    this.#listener = listener;
    this.#connection = this.#connect();
  }

  /** @param {ClientMessage} message */
  send(message) {
    this.#connection.send(message);
  }

  close() {
    this.#connection.close();
    this.#endpoint.clock.clearTimeout(this.#timer);
  }

  /** @returns {Connection} */
  #connect() {
    return new Connection(this.#endpoint, this.#join, {
      message: (message) => {
        if (message.type === 'error') return;
        this.#answered = true;
        this.#listener.message(message);
      },
      dropped: this.#listener.dropped,
      failed: (failure) => {
        if (!this.#answered || !PASSING.includes(failure.code)) return this.#listener.failed(failure);
        this.#timer = this.#endpoint.clock.setTimeout(() => (this.#connection = this.#connect()), REOPEN_MS);
      },
    });
  }
}
