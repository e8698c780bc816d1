/** Reads numbers of variable length: seven bits a byte, lowest first, signed ones in zigzag. */
export class Reader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get done() {
    return this.#at >= this.#bytes.length;
  }

  byte() {
    if (this.done) throw new RangeError('the data ends too soon');
    return this.#bytes[this.#at++];
  }

  /** Multiplies, because a shift would cut the number to 32 bits. */
  unsigned() {
    for (let number = 0, place = 1; place < 2 ** 42; place *= 128) {
      const byte = this.byte();
      number += (byte & 127) * place;
      if (byte < 128) return number;
    }
    throw new RangeError('a number is out of range');
  }

  signed() {
    const zigzag = this.unsigned();
    return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
  }

  optional() {
    const number = this.unsigned();
    return number ? number - 1 : null;
  }

  /** Eight flags, the lowest bit first. */
  flags() {
    const bits = this.byte();
    return [1, 2, 4, 8, 16, 32, 64, 128].map((bit) => (bits & bit) > 0);
  }

  /** @param {number} length */
  bytes(length) {
    if (this.#at + length > this.#bytes.length) throw new RangeError('the data ends too soon');
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  /** Bytes that stand behind their length. */
  section() {
    return this.bytes(this.unsigned());
  }

  json() {
    return JSON.parse(new TextDecoder().decode(this.section()));
  }
}
