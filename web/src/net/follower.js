/** @import { SceneSource } from '../../types/client' */
/** @import { Batch, Welcome } from '../../types/wire' */

import { Playback } from './playback.js';

/** Two batches in hand ride out a late one. */
const BATCHES_IN_HAND = 2.5;
/** The time in which a wrong delay is mostly made up. */
const SETTLE_MS = 400;

/**
 * A spectator's scenes: a little behind the newest batch, so nothing is guessed.
 * @implements {SceneSource}
 */
export class Follower {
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
    this.#delay = (BATCHES_IN_HAND * welcome.physics_hz) / welcome.broadcast_hz;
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
