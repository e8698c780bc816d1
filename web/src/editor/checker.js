/** @import { Clock } from '../../types/client' */
/** @import { Revision, Verdict } from '../../types/editor' */
/** @import { Draft } from './draft.js' */

/** How long the author must pause before a check, and before one that simulates. */
const PAUSE_MS = { check: 300, simulate: 2000 };
const RETRY_MS = 3000;

/**
 * Has the server check a draft whenever its author pauses, with one request at a time. After a failure it tries
 * again, and the draft stays as it is. It does not touch the DOM.
 */
export class Checker {
  /** Why the latest request failed. @type {unknown} */
  failure = null;
  #draft;
  #ask;
  #clock;
  #onFailure;
  #timer = 0;
  #closed = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Revision | null} */
  #simulated = null;

  /**
   * @param {Draft} draft
   * @param {(revision: Revision, simulate: boolean) => Promise<Verdict>} ask
   * @param {Pick<Clock, 'setTimeout' | 'clearTimeout'>} clock
   * @param {() => void} onFailure
   */
  constructor(draft, ask, clock, onFailure) {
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

  /** @type {(ms: number, simulate?: boolean) => void} */
  #schedule(ms, simulate = false) {
    this.#clock.clearTimeout(this.#timer);
    // `failure` holds the error.
    if (!this.#closed)
      this.#timer = this.#clock.setTimeout(() => this.#enqueue(simulate).catch(() => {}), ms);
  }

  /** @param {boolean} simulate */
  #enqueue(simulate) {
    const done = this.#queue.then(() => this.#check(simulate));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {boolean} mayTakeLong */
  async #check(mayTakeLong) {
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
