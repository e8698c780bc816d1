import { LiveView } from '../play/live-view.js';
import { make } from '../ui/dom.js';
import { watchEndpoint } from './client.js';

/** The live view of one room. Its players do not see it, and it is disconnected while the tab is hidden. */
export class RoomWatcher {
  #view = new LiveView(watchEndpoint());
  element = make('div', 'dark', this.#view.element);
  #frame = 0;
  #listening = new AbortController();

  constructor() {
    const { signal } = this.#listening;
    // The page's next refresh calls `watch` again.
    document.addEventListener('visibilitychange', () => document.hidden && this.watch(null), { signal });
    this.#draw();
  }

  /** @param {string | null} room Null if there is none to watch. */
  watch(room) {
    this.#view.watch(room, 'Live');
  }

  close() {
    this.#listening.abort();
    cancelAnimationFrame(this.#frame);
    this.watch(null);
  }

  #draw() {
    this.#frame = requestAnimationFrame(() => this.#draw());
    this.#view.frame(performance.now(), 'No match');
  }
}
