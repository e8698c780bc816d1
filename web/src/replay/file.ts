// Reads what a viewer needs of a replay file. docs/reference/wire-formats.md gives the layout.

import type { MatchSetup } from '../net/scene.js';
import type { GameOver, Update } from '../../types/wire';
import { BrickMarks } from '../draw/brick-marks.js';
import { marked } from '../names.js';
import { decodeBatch } from '../net/binary.js';

const MAGIC = 'BPRP';
const VERSION = 1;
/** For the header or one batch. A batch of the busiest match has a few kilobytes. */
const LONGEST_PART = 16 << 20;
/** A browser unpacks all that it is given at once, and what then waits long to be read is also slow to be collected. */
const SLICE_BYTES = 128 << 10;
/** A segment ends at the first keyframe after this long. */
const SEGMENT_SECONDS = 4;

type RosterEntry = { tick: number; seat: number; name: string; bot: unknown };

type Header = MatchSetup & { result: GameOver; roster: RosterEntry[] };

export type Replay = Header & { file: Blob; segments: Segment[]; highlights: Highlight[] };

interface ReadOptions {
  signal?: AbortSignal;
  /** Told how much of the match has been read, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** The file is sound, but its match was decided before the first tick. */
export class NoPlayError extends Error {}

/**
 * Reads the whole file once, and keeps no batch. On any failure it throws an error whose message can be shown to the
 * player.
 */
export async function readReplay(file: Blob, options: ReadOptions = {}): Promise<Replay> {
  if ((await file.slice(0, MAGIC.length).text()) !== MAGIC) throw new Error('That is not a replay.');
  const [version] = new Uint8Array(await file.slice(MAGIC.length, MAGIC.length + 1).arrayBuffer());
  if (version > VERSION) throw new Error('That replay is from a newer version of the game.');
  try {
    const parts = new PartReader(file, options.signal);
    const json = new TextDecoder().decode((await parts.read(LONGEST_PART)) ?? undefined);
    const { physics_hz, arena, rules, result, roster, start } = JSON.parse(json);
    const header = { physics_hz, arena, rules, result, roster: withMarks(roster, result, start) };
    if (!result.ticks) throw new NoPlayError('That match was decided before any play took place.');
    // The journal is only for verifying.
    await parts.skip();
    return { ...header, file, ...(await readBatches(parts, header, options)) };
  } catch (cause) {
    throw cause instanceof NoPlayError ? cause : new Error('That replay is damaged.', { cause });
  }
}

/** Only the result says who was a program. `start` is the match's first tick. */
function withMarks(roster: RosterEntry[], { participants = [] }: GameOver, start: number) {
  return roster.map((entry) => {
    const stays = participants.filter(
      ({ seat, from = 0 }) => seat === entry.seat && start + from <= entry.tick,
    );
    return { ...entry, name: marked({ name: entry.name, program: stays.at(-1)?.program }) };
  });
}

async function readBatches(
  parts: PartReader,
  { arena, physics_hz, result, rules }: Header,
  { onProgress }: ReadOptions,
): Promise<Pick<Replay, 'segments' | 'highlights'>> {
  let highlights: Highlights | undefined;
  const marks = new BrickMarks(arena.cells);
  const segments: Segment[] = [];
  let open: Omit<Segment, 'to'> | null = null;
  for (let offset = parts.offset, frame; (frame = await parts.read(LONGEST_PART)); offset = parts.offset) {
    const { tick, snapshot, updates } = decodeBatch(frame);
    if (!open && !snapshot) throw new RangeError('the first batch is no keyframe');
    highlights ??= new Highlights(result.ticks, rules.run && snapshot?.meters.lives);
    for (const update of updates) {
      marks.record(update);
      highlights.record(update);
    }
    if (snapshot) marks.noteOwners(snapshot.balls);
    open ??= { from: tick, offset, marks: marks.copy() };
    if ((snapshot && tick - open.from >= SEGMENT_SECONDS * physics_hz) || (await parts.hasEnded())) {
      segments.push({ ...open, to: tick });
      onProgress?.((tick - segments[0].from) / result.ticks);
      open = { from: tick, offset, marks: marks.copy() };
    }
  }
  if (!highlights) throw new RangeError('there is no batch');
  return { segments, highlights: highlights.all };
}

/** The slider has no room for more marks of one kind, however many events a match has. */
const SLOTS = 100;

export interface Highlight {
  kind: 'goal' | 'power-up';
  tick: number;
  /** Who scored the goal or got the power-up. */
  seat: number | null;
}

/** Collects a match's goals and power-ups. Of several of one kind in a hundredth of the match, it keeps one. */
export class Highlights {
  /** By kind and slot. */
  #kept = new Map<string, Highlight>();
  #ticksASlot;
  #lives;
  /** The seat that each pickup under way falls to. */
  #pickups = new Map<number, number>();

  /**
   * @param ticks The length of the match.
   * @param lives Those that a run starts with. Most of its misses cost nothing, so a lost life is marked in their place.
   */
  constructor(ticks: number, lives?: number | null) {
    this.#lives = lives;
    this.#ticksASlot = Math.max(1, ticks / SLOTS);
  }

  get all() {
    return [...this.#kept.values()];
  }

  record(update: Update) {
    // A miss is a goal even if nobody scores by it. The score that may follow names the scorer.
    if (update.type === 'bounce' && update.surface === 'goal' && this.#lives == null)
      this.#keep('goal', update.tick, null);
    if (update.type === 'score' && update.cause === 'goal') this.#keep('goal', update.tick, update.seat);
    if (update.type === 'power_up') this.#keep('power-up', update.tick, update.seat);
    if (update.type === 'meters' && this.#lives != null) {
      const lives = update.meters.lives ?? 0;
      if (lives < this.#lives) this.#keep('goal', update.tick, null);
      this.#lives = lives;
    }
    if (update.type === 'pickup' && update.kind !== 'bolt') this.#pickups.set(update.id, update.seat);
    if (update.type === 'pickup_end') {
      if (update.caught && this.#pickups.has(update.id))
        this.#keep('power-up', update.tick, this.#pickups.get(update.id));
      this.#pickups.delete(update.id);
    }
  }

  #keep(kind: Highlight['kind'], tick: number, seat: number | null | undefined = null) {
    const slot = `${kind} ${Math.floor(tick / this.#ticksASlot)}`;
    if (this.#kept.get(slot)?.seat == null) this.#kept.set(slot, { kind, tick, seat });
  }
}

/** A few seconds of a replay, from one keyframe to another, both included. */
interface Segment {
  /** The tick of its first keyframe. */
  from: number;
  /** The tick of its last, which is the first of the next segment. */
  to: number;
  /** As of its first keyframe. */
  marks: BrickMarks;
  /** Where that keyframe is in the unpacked file. */
  offset: number;
}

/**
 * The encoded batches of each segment in turn, from this one on, without the keyframe that two of them share. It unpacks the
 * file from its start, since a phone has no room to keep the largest replays.
 */
export async function* framesFrom({ file, segments }: Replay, first: number) {
  const parts = new PartReader(file);
  await parts.skip(segments[first].offset);
  for (let index = first; index < segments.length; index++) {
    const [frames, end] = [[] as Uint8Array[], segments[index + 1]?.offset ?? Infinity];
    for (let frame; parts.offset <= end && (frame = await parts.read(LONGEST_PART)); ) frames.push(frame);
    yield frames;
  }
}

/** Unpacks a file and reads its parts, each of which follows its length in four bytes. It buffers one part at most. */
class PartReader {
  /** How many unpacked bytes have been read. */
  offset = 0;
  #reader;
  /** What is left of the newest chunk. */
  #unread: Uint8Array = new Uint8Array();

  constructor(file: Blob, signal?: AbortSignal) {
    let at = MAGIC.length + 1;
    const packed = new ReadableStream<BufferSource>({
      async pull(stream) {
        const slice = new Uint8Array(await file.slice(at, (at += SLICE_BYTES)).arrayBuffer());
        if (slice.length) stream.enqueue(slice);
        else stream.close();
      },
    });
    this.#reader = packed.pipeThrough(new DecompressionStream('gzip'), { signal }).getReader();
  }

  /**
   * The next part, or null at the end of the stream.
   * @param longest A longer part is an error.
   */
  async read(longest: number) {
    if (await this.hasEnded()) return null;
    const length = await this.#readLength();
    if (length > longest) throw new RangeError('a part is too long');
    return this.#readBytes(length);
  }

  /** Passes over so many bytes, or else over a part of any length. */
  async skip(bytes?: number) {
    await this.#consume(bytes ?? (await this.#readLength()), () => {});
  }

  async hasEnded() {
    while (!this.#unread.length) {
      const { value } = await this.#reader.read();
      if (!value) return true;
      this.#unread = value;
    }
    return false;
  }

  async #readLength() {
    return (await this.#readBytes(4)).reduceRight((length, byte) => length * 256 + byte, 0);
  }

  async #readBytes(length: number) {
    const bytes = length <= this.#unread.length ? this.#unread.subarray(0, length) : new Uint8Array(length);
    await this.#consume(length, (piece, offset) => bytes.set(piece, offset));
    return bytes;
  }

  async #consume(length: number, take: (piece: Uint8Array, offset: number) => void): Promise<void> {
    for (let offset = 0; offset < length;) {
      if (await this.hasEnded()) throw new RangeError('the data ends too soon');
      const piece = this.#unread.subarray(0, length - offset);
      this.#unread = this.#unread.subarray(piece.length);
      take(piece, offset);
      offset += piece.length;
    }
    this.offset += length;
  }
}
