/** @import { Occupant } from '../../types/client' */
/** @import { Replay } from './file.js' */

import { distinctNames } from '../names.js';
import { decodeBatch } from '../net/binary.js';
import { Playback } from '../net/playback.js';
import { unpackFrames } from './segment.js';

/**
 * A position in a replay. `Playhead.at` makes one, and `advance` plays on from it. It has two segments unpacked
 * at most: the one that it is in, and the next.
 */
export class Playhead {
  #replay;
  #playback;
  /** It may have a fraction. */
  #tick;
  /** The segment that `#frames` comes from. */
  #index;
  /** The encoded batches that the playback has yet to be given. */
  #frames;
  /** The next segment's, once they are unpacked. @type {Uint8Array[] | null} */
  #nextFrames = null;
  /** The tick of the newest batch that the playback has. */
  #fedTo = -Infinity;
  /** Resolves when the next segment is unpacked. Until then `advance` stops at the end of this one. */
  buffered = Promise.resolve();

  /**
   * Also gives updates that leave the floor as it is at that moment.
   * @param {Replay} replay
   * @param {number} seconds From the start. It is clamped to the replay's length.
   */
  static async at(replay, seconds) {
    const { segments, physics_hz } = replay;
    const last = segments[segments.length - 1];
    const tick = Math.min(segments[0].from + Math.max(0, seconds) * physics_hz, last.to);
    const segment = segments.find(({ to }) => tick < to) ?? last;
    const playhead = new Playhead(replay, tick, segments.indexOf(segment), await unpackFrames(segment));
    return { playhead, past: [...segment.marks.asUpdates(), ...(playhead.advance(0)?.events ?? [])] };
  }

  /**
   * @param {Replay} replay
   * @param {number} tick
   * @param {number} index
   * @param {Uint8Array[]} frames
   */
  constructor(replay, tick, index, frames) {
    this.#replay = replay;
    this.#playback = new Playback(replay.rules.team);
    this.#tick = tick;
    this.#index = index;
    this.#frames = frames;
    this.#prefetch();
  }

  /** From the start. */
  get seconds() {
    return secondsAt(this.#replay, this.#tick);
  }

  get ended() {
    return this.seconds >= lengthOf(this.#replay);
  }

  /**
   * Who has each seat now, with equal names told apart.
   * @returns {Occupant[]}
   */
  get occupants() {
    /** @type {Occupant[]} */
    const seats = [null, null, null, null];
    for (const entry of this.#replay.roster) if (entry.tick <= this.#tick) seats[entry.seat] = entry;
    const names = distinctNames(seats.map((occupant) => occupant?.name));
    return seats.map((occupant, seat) => occupant && { ...occupant, name: names[seat] ?? '' });
  }

  /**
   * Moves on, and gives the scene there.
   * @param {number} seconds
   */
  advance(seconds) {
    const wanted = this.#tick + seconds * this.#replay.physics_hz;
    // The batch after the moment holds the updates that lead up to it.
    for (let frame; this.#fedTo <= wanted && (frame = this.#takeFrame());) {
      const batch = decodeBatch(frame);
      this.#playback.add(batch);
      this.#fedTo = batch.tick;
    }
    this.#tick = Math.min(wanted, this.#fedTo);
    return this.#playback.sceneAt(this.#tick);
  }

  #takeFrame() {
    if (!this.#frames.length && this.#nextFrames) {
      // Its first keyframe was the last of this segment.
      [this.#frames, this.#nextFrames] = [this.#nextFrames.slice(1), null];
      this.#index++;
      this.#prefetch();
    }
    return this.#frames.shift();
  }

  #prefetch() {
    const next = this.#replay.segments[this.#index + 1];
    if (next) this.buffered = unpackFrames(next).then((frames) => void (this.#nextFrames = frames));
  }
}

/** @type {(replay: Replay, tick: number) => number} */
export const secondsAt = ({ segments, physics_hz }, tick) => (tick - segments[0].from) / physics_hz;

/**
 * In seconds.
 * @param {Replay} replay
 */
export const lengthOf = (replay) => secondsAt(replay, replay.segments[replay.segments.length - 1].to);
