import type { Occupant } from '../play/announcements.js';
import { type Replay, framesFrom } from './file.js';
import type { Update } from '../../types/wire';
import { distinctNames } from '../names.js';
import { decodeBatch } from '../net/binary.js';
import { Playback } from '../net/playback.js';

/**
 * A position in a replay. `Playhead.at` makes one, and `advance` plays on from it. It has two segments unpacked
 * at most: the one that it is in, and the next.
 */
export class Playhead {
  #replay;
  #playback;
  /** It may have a fraction. */
  #tick;
  /** Gives the segments that are still to be unpacked. */
  #later;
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
    const later = framesFrom(replay, segments.indexOf(segment));
    const playhead = new Playhead(replay, tick, (await later.next()).value ?? [], later);
    return { playhead, past: [...segment.marks.asUpdates(), ...(playhead.advance(0)?.events ?? [])] };
  }

  constructor(replay: Replay, tick: number, frames: Uint8Array[], later: AsyncIterator<Uint8Array[], void>) {
    this.#replay = replay;
    this.#playback = new Playback(replay.rules.team);
    this.#tick = tick;
    this.#later = later;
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
      [this.#frames, this.#nextFrames] = [this.#nextFrames, null];
      this.#prefetch();
    }
    return this.#frames.shift();
  }

  #prefetch() {
    this.buffered = this.#later.next().then(({ value }) => void (this.#nextFrames = value ?? null));
  }
}

export const secondsAt = ({ segments, physics_hz }: Replay, tick: number): number =>
  (tick - segments[0].from) / physics_hz;

/** In seconds. */
export const lengthOf = (replay: Replay) => secondsAt(replay, replay.segments[replay.segments.length - 1].to);

const SPEEDS = [1, 2, 4, 0.25, 0.5];
/** After a hidden tab or a stall, the replay carries on from where it was. */
const LONGEST_FRAME_MS = 250;
/** A slider dragged to its end gives a value a rounding error short of it. */
const END_TOLERANCE_SECONDS = 0.01;

/** Plays, pauses and seeks, as a viewer's controls ask. */
export class Transport {
  /** In seconds. */
  readonly length;
  /** The moment that is shown, or is being sought. */
  seconds = 0;
  playing = true;
  speed = 1;
  isSeeking = false;
  /** The last moment is shown. */
  isOver = false;
  #replay;
  #jumped;
  #changed;
  /** Null until the first seek is done. */
  #playhead: Playhead | null = null;
  #frameAt = Infinity;

  /**
   * @param jumped Called after each seek, with updates that leave the floor as it then is.
   * @param changed Called when anything but `seconds` and `isSeeking` changes.
   */
  constructor(replay: Replay, start: number, jumped: (past: Update[]) => void, changed: () => void) {
    this.length = lengthOf(replay);
    this.#replay = replay;
    this.#jumped = jumped;
    this.#changed = changed;
    this.seek(start);
  }

  /** What to draw. Call it once for each display frame. */
  frame(now: number) {
    const ms = Math.max(0, Math.min(now - this.#frameAt, LONGEST_FRAME_MS));
    this.#frameAt = now;
    const playhead = this.#playhead;
    if (!playhead) return null;
    const scene = playhead.advance(this.playing && !this.isSeeking ? (ms / 1000) * this.speed : 0);
    if (!this.isSeeking) {
      this.seconds = playhead.seconds;
      if (playhead.ended) this.playing = false;
      if (playhead.ended !== this.isOver) {
        this.isOver = playhead.ended;
        this.#changed();
      }
    }
    return scene && { scene, occupants: playhead.occupants };
  }

  /** One seek runs at a time. Of those that are asked for meanwhile, as in a drag, only the newest follows. */
  async seek(seconds: number) {
    this.seconds = seconds > this.length - END_TOLERANCE_SECONDS ? this.length : Math.max(0, seconds);
    if (this.isSeeking) return;
    this.isSeeking = true;
    for (let reached; reached !== this.seconds;) {
      reached = this.seconds;
      const { playhead, past } = await Playhead.at(this.#replay, reached < this.length ? reached : Infinity);
      this.#playhead = playhead;
      this.#jumped(past);
    }
    this.isSeeking = false;
  }

  toggle() {
    if (this.seconds >= this.length) this.seek(0);
    this.playing = !this.playing;
    this.#changed();
  }

  nextSpeed() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    this.#changed();
  }
}
