/** @import { Occupant } from '../../types/client' */
/** @import { Replay } from './file.js' */

import { Playback } from '../net/playback.js';

/** A position in a replay. `advance` plays on from it, and `seek` jumps. */
export class Playhead {
  /** From the start. */
  seconds = 0;
  #replay;
  #playback;
  /** The next batch to give to the playback. */
  #next = 0;

  /** @param {Replay} replay */
  constructor(replay) {
    this.#replay = replay;
    this.#playback = new Playback(replay.rules.team);
    const { batches, physics_hz } = replay;
    this.length = (batches[batches.length - 1].tick - batches[0].tick) / physics_hz;
  }

  get ended() {
    return this.seconds >= this.length;
  }

  /** Who has each seat now. */
  get occupants() {
    /** @type {Occupant[]} */
    const occupants = [null, null, null, null];
    for (const seating of this.#replay.roster)
      if (seating.tick <= this.#tick) occupants[seating.seat] = seating;
    return occupants;
  }

  /**
   * Jumps, and gives every update up to there.
   * @param {number} seconds
   */
  seek(seconds) {
    const { batches, rules } = this.#replay;
    this.seconds = Math.max(0, Math.min(seconds, this.length));
    const past = batches.filter(({ tick }) => tick <= this.#tick);
    this.#next = past.map(({ snapshot }) => !!snapshot).lastIndexOf(true);
    this.#playback = new Playback(rules.team);
    this.advance(0);
    return past.flatMap(({ updates }) => updates);
  }

  /**
   * Moves on, and gives the scene there.
   * @param {number} seconds
   */
  advance(seconds) {
    const { batches } = this.#replay;
    this.seconds = Math.min(this.seconds + seconds, this.length);
    const tick = this.#tick;
    // The batch after the moment holds the updates that lead up to it.
    while (this.#next < batches.length && (batches[this.#next - 1]?.tick ?? -Infinity) <= tick) {
      this.#playback.add(batches[this.#next++]);
    }
    return this.#playback.sceneAt(tick);
  }

  get #tick() {
    const { batches, physics_hz } = this.#replay;
    return this.ended ? batches[batches.length - 1].tick : batches[0].tick + this.seconds * physics_hz;
  }
}
