/** @import { Scene, SceneSource, Steering } from '../../../types/client' */
/** @import { Batch, ClientMessage, Update, Welcome } from '../../../types/wire' */

import { View, advance, copySnapshot } from '../view.js';

/** How far past the newest batch things are moved along their courses. */
const LONGEST_GUESS_MS = 50;
/** Events that wait for a frame. A hidden tab draws none. */
const MOST_EVENTS = 256;

/**
 * A player's scenes and inputs.
 * @implements {SceneSource}
 */
export class Predictor {
  #view;
  #send;
  #hz;
  #seq = 0;
  #heardAt = 0;
  #running = false;
  /** @type {Steering} */
  #steering = { direction: 0 };
  /** @type {Update[]} */
  #events = [];

  /**
   * @param {Welcome} welcome
   * @param {(message: ClientMessage) => void} send
   */
  constructor(welcome, send) {
    this.#view = new View(welcome.rules.team);
    this.#hz = welcome.physics_hz;
    this.#send = send;
  }

  /**
   * @param {Batch} batch
   * @param {number} now
   */
  batch(batch, now) {
    this.#view.apply(batch);
    this.#heardAt = now;
    this.#events = [...this.#events, ...batch.updates].slice(-MOST_EVENTS);
  }

  pong() {}

  /** @param {boolean} running */
  setRunning(running) {
    this.#running = running;
    this.steer(this.#steering);
  }

  /** @param {Steering} steering */
  steer(steering) {
    this.#steering = steering;
    if (this.#running) this.#send({ type: 'input', seq: ++this.#seq, ...steering });
  }

  /**
   * @param {number} now
   * @returns {Scene | null}
   */
  frame(now) {
    const { grid, snapshot, tick } = this.#view;
    if (!grid.life.length) return null;
    const ahead = this.#running ? (Math.min(now - this.#heardAt, LONGEST_GUESS_MS) * this.#hz) / 1000 : 0;
    const scene = { ...copySnapshot(snapshot), tick: tick + ahead, grid, events: this.#events.splice(0) };
    advance(scene, ahead);
    return scene;
  }
}
