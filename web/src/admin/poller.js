/** @import { Clock } from '../net/connection.js' */

/**
 * @template Answer
 * @typedef {object} Poll
 * @property {() => Promise<Answer>} fetch
 * @property {(answer: Answer, asked: boolean) => void} show `asked` is false for a refresh that the timer began.
 * @property {(error: unknown) => void} failed
 * @property {number} everyMs From one answer to the next request.
 */

/**
 * Fetches something again and again while the tab is visible. Only the newest request's answer is shown.
 * @template Answer
 */
export class Poller {
  #poll;
  #clock;
  #page;
  #timer = 0;
  #requests = 0;
  /** It outlasts a request that fails or is overtaken. */
  #asked = false;
  #listening = new AbortController();

  /**
   * @param {Poll<Answer>} poll
   * @param {Clock} clock
   * @param {Pick<Document, 'hidden' | 'addEventListener'>} page
   */
  constructor(poll, clock = window, page = document) {
    this.#poll = poll;
    this.#clock = clock;
    this.#page = page;
    page.addEventListener('visibilitychange', () => this.#run(), { signal: this.#listening.signal });
    this.refresh();
  }

  /** Fetches at once, because the operator has asked or acted. */
  refresh() {
    this.#asked = true;
    this.#run();
  }

  close() {
    this.#listening.abort();
    this.#run();
  }

  async #run() {
    this.#clock.clearTimeout(this.#timer);
    const request = ++this.#requests;
    if (this.#page.hidden || this.#listening.signal.aborted) return;
    const [outcome] = await Promise.allSettled([this.#poll.fetch()]);
    if (request !== this.#requests) return;
    this.#timer = this.#clock.setTimeout(() => this.#run(), this.#poll.everyMs);
    if (outcome.status === 'rejected') return this.#poll.failed(outcome.reason);
    const asked = this.#asked;
    this.#asked = false;
    this.#poll.show(outcome.value, asked);
  }
}
