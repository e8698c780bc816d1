import type { Ball, Update } from '../../types/wire';

/** For each cell, the seat that last broke a brick there, which the floor shows. A keyframe lacks these. */
export class BrickMarks {
  /** One more than the seat, or 0. */
  #cells;
  /** By ball. Where bricks pay nothing, no score says who broke one. */
  #owners = new Map<number, number | null | undefined>();

  /** @param side The grid's, in cells. */
  constructor(side: number, past: Update[] = []) {
    this.#cells = new Uint8Array(side ** 2);
    for (const update of past) this.record(update);
  }

  seatAt(cell: number) {
    return this.#cells[cell] ? this.#cells[cell] - 1 : null;
  }

  /** Takes the balls as they are after the updates so far. */
  noteOwners(balls: Ball[]) {
    this.#owners.clear();
    for (const { id, owner } of balls) this.#owners.set(id, owner);
  }

  record(update: Update) {
    if (update.type === 'level') this.#cells.fill(0);
    if (update.type === 'spawn' || update.type === 'owner') this.#owners.set(update.id, update.owner);
    if (update.type === 'hit' && !update.life) this.#mark(update.cell, this.#owners.get(update.id));
    if (update.type === 'score') this.#mark(update.cell, update.seat);
  }

  copy() {
    const copy = new BrickMarks(0);
    copy.#cells = this.#cells.slice();
    copy.#owners = new Map(this.#owners);
    return copy;
  }

  /** Updates that bring an empty floor to this state. */
  asUpdates(): Update[] {
    const marks = [...this.#cells].flatMap((mark, cell): Update | [] =>
      mark ? { type: 'score', tick: 0, seat: mark - 1, cell, cause: 'brick', points: 0, total: 0 } : [],
    );
    const owners = [...this.#owners].map(([id, owner]): Update => ({ type: 'owner', tick: 0, id, owner }));
    return [...marks, ...owners];
  }

  #mark(cell: number | null | undefined, seat: number | null | undefined) {
    if (cell != null && seat != null) this.#cells[cell] = seat + 1;
  }
}
