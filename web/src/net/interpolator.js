/** @import { SceneSource } from '../../types/client' */
/** @import { Batch, Welcome } from '../../types/wire' */

import { Playback } from './playback.js';

/** The playout delay. With two batches buffered, one may be late without a stall. */
const BUFFERED_BATCHES = 2.5;
/** The time constant with which the delay returns to its target. */
const SETTLE_MS = 400;

/**
 * A spectator's scene source. It plays a little behind the newest batch, so it predicts nothing.
 * @implements {SceneSource}
 */
export class Interpolator {
  #playback;
  #hz;
  #delay;
  #newest = 0;
  #shown = -Infinity;
  #shownAt = 0;
  #running = false;

  /** @param {Welcome} welcome */
  constructor(welcome) {
    this.#playback = new Playback(welcome.rules.team);
    this.#hz = welcome.physics_hz;
    this.#delay = (BUFFERED_BATCHES * welcome.physics_hz) / welcome.broadcast_hz;
  }

  /** @param {Batch} batch */
  batch(batch) {
    this.#playback.add(batch);
    this.#newest = batch.tick;
    // No frames are being drawn, as in a hidden tab, and batches must not pile up.
    if (batch.tick - this.#shown > this.#hz + this.#delay) {
      this.#shown = batch.tick - this.#delay;
      this.#playback.sceneAt(this.#shown);
    }
  }

  /** @param {boolean} running */
  setRunning(running) {
    this.#running = running;
  }

  pong() {}

  steer() {}

  act() {}

  /** @param {number} now */
  frame(now) {
    const ms = now - this.#shownAt;
    this.#shownAt = now;
    if (this.#shown === -Infinity) return null;
    let tick = this.#shown + (ms * this.#hz) / 1000;
    if (this.#running) tick += (this.#newest - this.#delay - tick) * Math.min(1, ms / SETTLE_MS);
    this.#shown = Math.max(this.#shown, Math.min(tick, this.#newest));
    return this.#playback.sceneAt(this.#shown);
  }
}
