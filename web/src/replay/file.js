// Reads what a viewer needs of a replay file. docs/protocol.md gives the layout.

/** @import { MatchSetup } from '../../types/client' */
/** @import { GameOver } from '../../types/wire' */
/** @import { Highlight } from './highlights.js' */
/** @import { Segment } from './segment.js' */

import { BrickMarks } from '../draw/brick-marks.js';
import { decodeBatch } from '../net/binary.js';
import { Highlights } from './highlights.js';
import { PartReader } from './parts.js';
import { packFrames } from './segment.js';

const MAGIC = 'BPRP';
const VERSION = 1;
/** For the header or one batch. A batch of the busiest match has a few kilobytes. */
const LONGEST_PART = 16 << 20;
/** A segment ends at the first keyframe after this long. */
const SEGMENT_SECONDS = 4;

/**
 * @typedef {{ tick: number, seat: number, name: string, bot: unknown }} RosterEntry
 * @typedef {MatchSetup & { result: GameOver, roster: RosterEntry[] }} Header
 * @typedef {Header & { segments: Segment[], highlights: Highlight[] }} Replay
 *
 * @typedef {object} ReadOptions
 * @property {AbortSignal} [signal]
 * @property {(share: number) => void} [onProgress] Told how much of the match has been read, from 0 to 1.
 */

/** The file is sound, but its match was decided before the first tick. */
export class NoPlayError extends Error {}

/**
 * Reads the file as a stream, with no more than one segment unpacked at a time. On any failure it throws an error
 * whose message can be shown to the player.
 * @param {Blob} file
 * @param {ReadOptions} [options]
 * @returns {Promise<Replay>}
 */
export async function readReplay(file, options = {}) {
  if ((await file.slice(0, MAGIC.length).text()) !== MAGIC) throw new Error('That is not a replay.');
  const [version] = new Uint8Array(await file.slice(MAGIC.length, MAGIC.length + 1).arrayBuffer());
  if (version > VERSION) throw new Error('That replay is from a newer version of the game.');
  try {
    const packed = file.slice(MAGIC.length + 1).stream();
    const parts = new PartReader(packed.pipeThrough(new DecompressionStream('gzip'), options));
    const json = new TextDecoder().decode((await parts.read(LONGEST_PART)) ?? undefined);
    const { physics_hz, arena, rules, result, roster } = JSON.parse(json);
    const header = { physics_hz, arena, rules, result, roster };
    if (!result.ticks) throw new NoPlayError('That match was decided before any play took place.');
    // The journal is only for verifying.
    await parts.skip();
    return { ...header, ...(await readBatches(parts, header, options)) };
  } catch (cause) {
    throw cause instanceof NoPlayError ? cause : new Error('That replay is damaged.', { cause });
  }
}

/** @type {(parts: PartReader, header: Header, options: ReadOptions) => Promise<Omit<Replay, keyof Header>>} */
async function readBatches(parts, { arena, physics_hz, result }, { onProgress }) {
  const highlights = new Highlights(result.ticks);
  const marks = new BrickMarks(arena.cells);
  /** @type {Segment[]} */
  const segments = [];
  /** The segment being collected. @type {{ from: number, marks: BrickMarks } | null} */
  let open = null;
  /** @type {Uint8Array[]} */
  let frames = [];
  for (let frame = await parts.read(LONGEST_PART), next; frame; frame = next) {
    next = await parts.read(LONGEST_PART);
    const { tick, snapshot, updates } = decodeBatch(frame);
    if (!open && !snapshot) throw new RangeError('the first batch is no keyframe');
    for (const update of updates) {
      marks.record(update);
      highlights.record(update);
    }
    frames.push(frame);
    open ??= { from: tick, marks: marks.copy() };
    if (!next || (snapshot && tick - open.from >= SEGMENT_SECONDS * physics_hz)) {
      segments.push({ ...open, to: tick, ...(await packFrames(frames)) });
      onProgress?.((tick - segments[0].from) / result.ticks);
      [open, frames] = [{ from: tick, marks: marks.copy() }, [frame]];
    }
  }
  if (!segments.length) throw new RangeError('there is no batch');
  return { segments, highlights: highlights.all };
}
