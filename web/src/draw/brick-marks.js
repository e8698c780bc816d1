/** @import { Update } from '../../types/wire' */

/** For each cell, the seat that last broke a brick there, which the floor shows. A keyframe lacks these. */
export class BrickMarks {
  /** One more than the seat, or 0. */
  #cells;

  /**
   * @param {number} side The grid's, in cells.
   * @param {Update[]} [past]
   */
  constructor(side, past = []) {
    this.#cells = new Uint8Array(side ** 2);
    for (const update of past) this.record(update);
  }

  /** @param {number} cell */
  seatAt(cell) {
    return this.#cells[cell] ? this.#cells[cell] - 1 : null;
  }

  /** @param {Update} update */
  record(update) {
    if (update.type === 'level') this.#cells.fill(0);
    if (update.type === 'score' && update.cell != null && update.seat != null) {
      this.#cells[update.cell] = update.seat + 1;
    }
  }

  copy() {
    const copy = new BrickMarks(0);
    copy.#cells = this.#cells.slice();
    return copy;
  }

  /**
   * Updates that leave these marks on an empty floor.
   * @returns {Update[]}
   */
  asUpdates() {
    return [...this.#cells].flatMap((mark, cell) =>
      mark ? { type: 'score', tick: 0, seat: mark - 1, cell, cause: 'brick', points: 0, total: 0 } : [],
    );
  }
}
