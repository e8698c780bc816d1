import type { Clock } from '../net/connection.js';
import type { Revision, Verdict } from '../../types/editor';
import type { Draft } from './draft.js';

/** How long the author must pause before a check, and before one that simulates. */
const PAUSE_MS = { check: 300, simulate: 2000 };
const RETRY_MS = 3000;

/**
 * Has the server check a draft whenever its author pauses, with one request at a time. After a failure it tries
 * again, and the draft stays as it is. It does not touch the DOM.
 */
export class Checker {
  /** Why the latest request failed. */
  failure: unknown = null;
  #draft;
  #ask;
  #clock;
  #onFailure;
  #timer = 0;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();
  #simulated: Revision | null = null;

  constructor(
    draft: Draft,
    ask: (revision: Revision, simulate: boolean) => Promise<Verdict>,
    clock: Pick<Clock, 'setTimeout' | 'clearTimeout'>,
    onFailure: () => void,
  ) {
    this.#draft = draft;
    this.#ask = ask;
    this.#clock = clock;
    this.#onFailure = onFailure;
    draft.listen((cause) => {
      if (cause !== 'edit') return;
      this.#simulated = null;
      this.#schedule(PAUSE_MS.check);
    });
    this.#schedule(0);
  }

  /** Resolves once the draft as it then stands is checked, and both its forms are up to date. */
  async settle() {
    while (!this.#draft.isChecked) await this.#enqueue(false);
  }

  close() {
    this.#closed = true;
    this.#clock.clearTimeout(this.#timer);
  }

  #schedule(ms: number, simulate: boolean = false) {
    this.#clock.clearTimeout(this.#timer);
    // `failure` holds the error.
    if (!this.#closed)
      this.#timer = this.#clock.setTimeout(() => this.#enqueue(simulate).catch(() => {}), ms);
  }

  #enqueue(simulate: boolean) {
    const done = this.#queue.then(() => this.#check(simulate));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #check(mayTakeLong: boolean) {
    const draft = this.#draft;
    const { revision, isChecked } = draft;
    const simulate = mayTakeLong && isChecked;
    if (isChecked && !simulate) return this.#scheduleSimulation();
    try {
      const verdict = await this.#ask(revision, simulate);
      this.failure = null;
      if (simulate) this.#simulated = revision;
      draft.accept(revision, verdict);
      this.#scheduleSimulation();
    } catch (error) {
      this.failure = error;
      this.#onFailure();
      this.#schedule(RETRY_MS, simulate);
      throw error;
    }
  }

  #scheduleSimulation() {
    const { isChecked, faults, revision } = this.#draft;
    if (isChecked && !faults.length && this.#simulated !== revision) this.#schedule(PAUSE_MS.simulate, true);
  }
}
