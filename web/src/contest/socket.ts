// How a page hears from a contest: on a socket that is in no room, and by asking until a result has been counted.

import type { ClientMessage, Join, ServerMessage } from '../../types/wire';
import { requestJson } from '../api.js';
import { Connection, type Failure } from '../net/connection.js';
import type { Endpoint } from '../net/endpoint.js';

const REOPEN_MS = 3000;
/** It doubles, so seven tries take about 20 s. */
const FIRST_WAIT_MS = 300;
/** Failures that say nothing against the join itself. */
const PASSING: Failure['code'][] = [
  'unreachable',
  'never_opened',
  'restarting',
  'unavailable',
  'overloaded',
  'too_many_connections',
];

export interface ContestListener {
  message: (message: ServerMessage) => void;
  /** It is trying again, and a message will follow if that works. */
  dropped?: () => void;
  failed: (failure: Failure) => void;
}

/**
 * The socket on which a tournament, the ranked queue or the daily board gives news and reservations. Once it has
 * been answered it outlasts any outage. One that is `patient` does so from the start.
 */
export class ContestSocket {
  #endpoint;
  #join;
  #listener;
  #connection;
  #isPatient;
  #timer = 0;

  constructor(endpoint: Endpoint, join: Omit<Join, 'protocol'>, listener: ContestListener, patient = false) {
    this.#isPatient = patient;
    this.#endpoint = endpoint;
    this.#join = join;
    this.#listener = listener;
    this.#connection = this.#connect();
  }

  send(message: ClientMessage) {
    this.#connection.send(message);
  }

  close() {
    this.#connection.close();
    this.#endpoint.clock.clearTimeout(this.#timer);
  }

  #connect(): Connection {
    return new Connection(this.#endpoint, this.#join, {
      message: (message) => {
        if (message.type === 'error') return;
        this.#isPatient = true;
        // The connection sends this same join again after an outage, which must not undo a withdrawal.
        if (message.type === 'tournament') this.#join.resume = true;
        this.#listener.message(message);
      },
      dropped: this.#listener.dropped,
      failed: (failure) => {
        if (!this.#isPatient || !PASSING.includes(failure.code)) return this.#listener.failed(failure);
        this.#timer = this.#endpoint.clock.setTimeout(() => (this.#connection = this.#connect()), REOPEN_MS);
      },
    });
  }
}

/** Asks the API until it has counted something that has just happened. It throws if that takes too long. */
export async function requestSettled<Answer>(
  path: string,
  isSettled: (answer: Answer) => boolean,
  { key, tries = 7 }: { key?: string | null; tries?: number } = {},
) {
  for (let tried = 1; ; tried++) {
    // The server may be restarting, or this node may not know the match yet.
    const answer = await requestJson<Answer>(path, { key }).catch((error) =>
      tried < tries ? null : Promise.reject(error),
    );
    if (answer && isSettled(answer)) return answer;
    if (tried === tries) throw new Error('The match is still being counted.');
    await new Promise((resolve) => setTimeout(resolve, FIRST_WAIT_MS * 2 ** (tried - 1)));
  }
}
