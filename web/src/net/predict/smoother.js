/** @import { Snapshot } from '../../../types/wire' */

/** The time in which a correction shrinks to about a third. */
const SETTLE_MS = 60;
/** A correction of more than this share of the arena is shown at once: gliding that far would mislead. */
const LONGEST_GLIDE = 0.2;

/**
 * Each coordinate in a snapshot, under a name that is the same in the next.
 * @type {(snapshot: Snapshot, change: (name: string, value: number) => number) => void}
 */
function mapCoordinates({ balls, players }, change) {
  for (const { id, course } of balls) {
    course.x = change(`x${id}`, course.x);
    course.y = change(`y${id}`, course.y);
  }
  players.forEach((player, seat) => {
    if (player) player.paddle.position = change(`p${seat}`, player.paddle.position);
  });
}

/** Smooths prediction errors: after a correction, things are drawn with an offset from it that decays to zero. */
export class ErrorSmoother {
  /** From where each coordinate is to where it is drawn. @type {Map<string, number>} */
  #offsets = new Map();
  #longest;
  #easedAt = 0;

  /** @param {number} arenaSize */
  constructor(arenaSize) {
    this.#longest = arenaSize * LONGEST_GLIDE;
  }

  /**
   * Sets the offsets from two forecasts of the same moment.
   * @type {(old: Snapshot, corrected: Snapshot) => void}
   */
  correct(old, corrected) {
    /** @type {Map<string, number>} */
    const drawn = new Map();
    mapCoordinates(old, (name, value) => {
      drawn.set(name, value + (this.#offsets.get(name) ?? 0));
      return value;
    });
    this.#offsets.clear();
    mapCoordinates(corrected, (name, value) => {
      const offset = (drawn.get(name) ?? value) - value;
      if (Math.abs(offset) >= 1 && Math.abs(offset) < this.#longest) this.#offsets.set(name, offset);
      return value;
    });
  }

  /**
   * Moves things to where they should be drawn.
   * @type {(snapshot: Snapshot, now: number) => void}
   */
  apply(snapshot, now) {
    const left = Math.exp(Math.min(0, this.#easedAt - now) / SETTLE_MS);
    this.#easedAt = now;
    for (const [name, offset] of this.#offsets) this.#offsets.set(name, offset * left);
    if (this.#offsets.size) mapCoordinates(snapshot, (name, value) => value + (this.#offsets.get(name) ?? 0));
  }
}
