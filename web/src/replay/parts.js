/** Reads the parts of a stream, each of which follows its length in four bytes. It buffers one part at most. */
export class PartReader {
  #reader;
  /** What is left of the newest chunk. @type {Uint8Array} */
  #unread = new Uint8Array();

  /** @param {ReadableStream<Uint8Array>} stream */
  constructor(stream) {
    this.#reader = stream.getReader();
  }

  /**
   * The next part, or null at the end of the stream.
   * @param {number} longest A longer part is an error.
   */
  async read(longest) {
    if (!(await this.#fill())) return null;
    const length = await this.#readLength();
    if (length > longest) throw new RangeError('a part is too long');
    return this.#readBytes(length);
  }

  /** Passes over a part of any length. */
  async skip() {
    await this.#consume(await this.#readLength(), () => {});
  }

  async #readLength() {
    return new DataView((await this.#readBytes(4)).buffer).getUint32(0, true);
  }

  /** @param {number} length */
  async #readBytes(length) {
    const bytes = new Uint8Array(length);
    await this.#consume(length, (piece, offset) => bytes.set(piece, offset));
    return bytes;
  }

  /** @type {(length: number, take: (piece: Uint8Array, offset: number) => void) => Promise<void>} */
  async #consume(length, take) {
    for (let offset = 0; offset < length;) {
      if (!(await this.#fill())) throw new RangeError('the data ends too soon');
      const piece = this.#unread.subarray(0, length - offset);
      this.#unread = this.#unread.subarray(piece.length);
      take(piece, offset);
      offset += piece.length;
    }
  }

  /** False at the end of the stream. */
  async #fill() {
    while (!this.#unread.length) {
      const { value } = await this.#reader.read();
      if (!value) return false;
      this.#unread = value;
    }
    return true;
  }
}
