import type { Occupant } from '../play/announcements.js';
import type { Replay } from './file.js';
import { distinctNames } from '../names.js';
import { decodeBatch } from '../net/binary.js';
import { Playback } from '../net/playback.js';
import { unpackFrames } from './file.js';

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
  /** The next segment's, once they are unpacked. */
  #nextFrames: Uint8Array[] | null = null;
  /** The tick of the newest batch that the playback has. */
  #fedTo = -Infinity;
  /** Resolves when the next segment is unpacked. Until then `advance` stops at the end of this one. */
  buffered = Promise.resolve();

  /**
   * Also gives updates that leave the floor as it is at that moment.
   * @param seconds From the start. It is clamped to the replay's length.
   */
  static async at(replay: Replay, seconds: number) {
    const { segments, physics_hz } = replay;
    const last = segments[segments.length - 1];
    const tick = Math.min(segments[0].from + Math.max(0, seconds) * physics_hz, last.to);
    const segment = segments.find(({ to }) => tick < to) ?? last;
    const playhead = new Playhead(replay, tick, segments.indexOf(segment), await unpackFrames(segment));
    return { playhead, past: [...segment.marks.asUpdates(), ...(playhead.advance(0)?.events ?? [])] };
  }

  constructor(replay: Replay, tick: number, index: number, frames: Uint8Array[]) {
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

  /** Who has each seat now, with equal names told apart. */
  get occupants(): Occupant[] {
    const seats: Occupant[] = [null, null, null, null];
    for (const entry of this.#replay.roster) if (entry.tick <= this.#tick) seats[entry.seat] = entry;
    const names = distinctNames(seats.map((occupant) => occupant?.name));
    return seats.map((occupant, seat) => occupant && { ...occupant, name: names[seat] ?? '' });
  }

  /** Moves on, and gives the scene there. */
  advance(seconds: number) {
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

export const secondsAt = ({ segments, physics_hz }: Replay, tick: number): number =>
  (tick - segments[0].from) / physics_hz;

/** In seconds. */
export const lengthOf = (replay: Replay) => secondsAt(replay, replay.segments[replay.segments.length - 1].to);
