// Reads what a viewer needs of a replay file. docs/protocol.md gives the layout.

/** @import { MatchSetup } from '../../types/client' */
/** @import { Batch, GameOver } from '../../types/wire' */

import { decodeBatch } from '../net/binary.js';

const MAGIC = 'BPRP';
const VERSION = 1;

/**
 * @typedef {{ tick: number, seat: number, name: string, bot: unknown }} Seating
 * @typedef {MatchSetup & { result: GameOver, roster: Seating[], batches: Batch[] }} Replay
 */

/**
 * Throws an error whose message is fit to show.
 * @param {Uint8Array<ArrayBuffer>} file
 * @returns {Promise<Replay>}
 */
export async function readReplay(file) {
  const text = new TextDecoder();
  if (text.decode(file.subarray(0, MAGIC.length)) !== MAGIC) throw new Error('That is not a replay.');
  if (file[MAGIC.length] > VERSION) throw new Error('That replay is from a newer version of the game.');
  try {
    const packed = new Blob([file.subarray(MAGIC.length + 1)]).stream();
    const stream = await new Response(packed.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
    const parts = [];
    for (let at = 0; at < stream.byteLength;) {
      const length = new DataView(stream).getUint32(at, true);
      parts.push(new Uint8Array(stream, at + 4, length));
      at += 4 + length;
    }
    const { physics_hz, arena, rules, result, roster } = JSON.parse(text.decode(parts[0]));
    const batches = parts.slice(2).map(decodeBatch);
    if (!batches[0].snapshot) throw new RangeError('the first batch is no keyframe');
    return { physics_hz, arena, rules, result, roster, batches };
  } catch (cause) {
    throw new Error('That replay is damaged.', { cause });
  }
}
