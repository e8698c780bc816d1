/** A flick rises by this many pixels within this time, and by more than it moves sideways. */
const FLICK = { pixels: 28, ms: 90 };

/** Finds upward flicks in the path of a finger. It does not touch the DOM. */
export class FlickDetector {
  /** @type {{ x: number, y: number, ms: number }[]} */
  #path = [];
  #rising = false;

  /**
   * True once for each flick, at the point that completes it.
   * @type {(x: number, y: number, ms: number) => boolean}
   */
  move(x, y, ms) {
    this.#path = [...this.#path.filter((point) => ms - point.ms <= FLICK.ms), { x, y, ms }];
    const was = this.#rising;
    this.#rising = this.#path.some((from) => from.y - y >= Math.max(FLICK.pixels, Math.abs(from.x - x)));
    return this.#rising && !was;
  }
}
