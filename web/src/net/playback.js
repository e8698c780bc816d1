/** @import { Scene } from '../../types/client' */
/** @import { Batch, Update } from '../../types/wire' */

import { advanceExtras, copyExtras } from './extras.js';
import { View, advance, copySnapshot } from './view.js';

/** Plays batches that have already come, update by update, so that any moment among them is shown exactly. */
export class Playback {
  /** @type {Batch[]} */
  #waiting = [];
  /** How many updates of the first waiting batch have been played. */
  #played = 0;
  #view;

  /** @param {boolean} team */
  constructor(team) {
    this.#view = new View(team);
  }

  /** @param {Batch} batch */
  add(batch) {
    this.#waiting.push(batch);
  }

  /**
   * @param {number} tick May have a fraction. It never falls, and never passes the newest batch.
   * @returns {Scene | null}
   */
  sceneAt(tick) {
    const view = this.#view;
    /** @type {Update[]} */
    const events = [];
    for (let batch; (batch = this.#waiting[0]); this.#waiting.shift(), this.#played = 0) {
      const follows = view.follows(batch);
      for (let update; (update = batch.updates[this.#played]); this.#played++) {
        if (follows && update.tick > tick) break;
        if (follows) view.update(update);
        events.push(update);
      }
      if (follows && batch.tick > tick) break;
      view.finish(batch);
    }
    if (!view.grid.life.length) return null;
    const [snapshot, extras] = [copySnapshot(view.snapshot), copyExtras(view.extras)];
    const ahead = view.live ? Math.max(0, tick - view.tick) : 0;
    advance(snapshot, ahead);
    advanceExtras(extras, ahead);
    return { ...snapshot, extras, tick, grid: view.grid, events };
  }
}
