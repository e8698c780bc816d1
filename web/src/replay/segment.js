/** @import { BrickMarks } from '../draw/brick-marks.js' */

/**
 * A few seconds of a replay, from one keyframe to another, both included. It is kept compressed, so a whole
 * replay takes about as much memory as its file.
 *
 * @typedef {object} Segment
 * @property {number} from The tick of its first keyframe.
 * @property {number} to The tick of its last, which is the first of the next segment.
 * @property {BrickMarks} marks As of its first keyframe.
 * @property {Uint32Array} lengths Of each encoded batch.
 * @property {ArrayBuffer} packed
 */

/**
 * @param {Uint8Array[]} frames Encoded batches.
 * @returns {Promise<Pick<Segment, 'lengths' | 'packed'>>}
 */
export async function packFrames(frames) {
  const lengths = Uint32Array.from(frames, (frame) => frame.length);
  const joined = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let offset = 0;
  for (const frame of frames) {
    joined.set(frame, offset);
    offset += frame.length;
  }
  return { lengths, packed: await transform(joined, new CompressionStream('deflate')) };
}

/** @param {Segment} segment */
export async function unpackFrames({ lengths, packed }) {
  const joined = new Uint8Array(await transform(packed, new DecompressionStream('deflate')));
  let offset = 0;
  return Array.from(lengths, (length) => joined.subarray(offset, (offset += length)));
}

/** @type {(bytes: BufferSource, stream: CompressionStream | DecompressionStream) => Promise<ArrayBuffer>} */
function transform(bytes, stream) {
  return new Response(new Response(bytes).body?.pipeThrough(stream)).arrayBuffer();
}
