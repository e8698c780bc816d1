// Shows a match that is not predicted: to a spectator, or from a replay.

import type { Scene, SceneSource } from './scene.js';
import type { Batch, Update, Welcome } from '../../types/wire';
import { View, advance, advanceExtras, copyExtras, copySnapshot } from './view.js';

/** Plays batches that have already come, update by update, so that any moment among them is shown exactly. */
export class Playback {
  #waiting: Batch[] = [];
  /** How many updates of the first waiting batch have been played. */
  #played = 0;
  #view;

  constructor(team: boolean) {
    this.#view = new View(team);
  }

  add(batch: Batch) {
    this.#waiting.push(batch);
  }

  /** @param tick May have a fraction. It never falls, and never passes the newest batch. */
  sceneAt(tick: number): Scene | null {
    const view = this.#view;
    const events: Update[] = [];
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

/** The playout delay. With two batches buffered, one may be late without a stall. */
const BUFFERED_BATCHES = 2.5;
/** The time constant with which the delay returns to its target. */
const SETTLE_MS = 400;

/** A spectator's scene source. It plays a little behind the newest batch, so it predicts nothing. */
export class Interpolator implements SceneSource {
  #playback;
  #hz;
  #delay;
  #newest = 0;
  #shown = -Infinity;
  #shownAt = 0;
  #running = false;

  constructor(welcome: Welcome) {
    this.#playback = new Playback(welcome.rules.team);
    this.#hz = welcome.physics_hz;
    this.#delay = (BUFFERED_BATCHES * welcome.physics_hz) / welcome.broadcast_hz;
  }

  batch(batch: Batch) {
    this.#playback.add(batch);
    this.#newest = batch.tick;
    // No frames are being drawn, as in a hidden tab, and batches must not pile up.
    if (batch.tick - this.#shown > this.#hz + this.#delay) {
      this.#shown = batch.tick - this.#delay;
      this.#playback.sceneAt(this.#shown);
    }
  }

  setRunning(running: boolean) {
    this.#running = running;
  }

  pong() {}

  steer() {}

  act() {}

  frame(now: number) {
    const ms = now - this.#shownAt;
    this.#shownAt = now;
    if (this.#shown === -Infinity) return null;
    let tick = this.#shown + (ms * this.#hz) / 1000;
    if (this.#running) tick += (this.#newest - this.#delay - tick) * Math.min(1, ms / SETTLE_MS);
    this.#shown = Math.max(this.#shown, Math.min(tick, this.#newest));
    return this.#playback.sceneAt(this.#shown);
  }
}
