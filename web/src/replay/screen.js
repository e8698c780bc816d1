/** @import { Activity } from '../../types/client' */

import { messageOf, requestFile } from '../api.js';
import { byId, make, showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { NoPlayError, readReplay } from './file.js';
import { ReplayViewer } from './viewer.js';

/**
 * Downloads and reads a match's replay, and then runs a viewer for it.
 * @implements {Activity}
 */
export class ReplayScreen {
  #loading = new AbortController();
  #progress = make('progress', { ariaLabel: 'Loading the replay' });
  /** @type {ReplayViewer | null} */
  #viewer = null;

  /**
   * @param {string} id
   * @param {number} seconds Where to start.
   */
  constructor(id, seconds) {
    document.body.dataset.role = 'replay';
    document.title = 'Replay · brickpong';
    byId('waiting').append(this.#progress);
    showScreen('waiting');
    this.#load(id, seconds).catch((error) => {
      const code = error instanceof NoPlayError ? 'no_play' : 'not_found';
      if (!this.#loading.signal.aborted) showFailure({ code, message: messageOf(error) });
    });
  }

  close() {
    this.#loading.abort();
    this.#progress.remove();
    this.#viewer?.close();
  }

  /** @param {number} now */
  frame(now) {
    this.#viewer?.frame(now);
  }

  /** @type {(id: string, seconds: number) => Promise<void>} */
  async #load(id, seconds) {
    const { signal } = this.#loading;
    const file = await requestFile(`matches/${encodeURIComponent(id)}/replay`, { signal });
    const replay = await readReplay(file, { signal, onProgress: (share) => (this.#progress.value = share) });
    if (!signal.aborted) this.#viewer = new ReplayViewer(id, replay, seconds);
  }
}
