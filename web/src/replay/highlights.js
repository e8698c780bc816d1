/** @import { Update } from '../../types/wire' */

/** The slider has no room for more marks of one kind, however many events a match has. */
const SLOTS = 100;

/**
 * @typedef {object} Highlight
 * @property {'goal' | 'power-up'} kind
 * @property {number} tick
 * @property {number | null} seat Who scored the goal or got the power-up.
 */

/** Collects a match's goals and power-ups. Of several of one kind in a hundredth of the match, it keeps one. */
export class Highlights {
  /** By kind and slot. @type {Map<string, Highlight>} */
  #kept = new Map();
  #ticksASlot;
  /** The seat that each pickup under way falls to. @type {Map<number, number>} */
  #pickups = new Map();

  /** @param {number} ticks The length of the match. */
  constructor(ticks) {
    this.#ticksASlot = Math.max(1, ticks / SLOTS);
  }

  get all() {
    return [...this.#kept.values()];
  }

  /** @param {Update} update */
  record(update) {
    // A miss is a goal even if nobody scores by it. The score that may follow names the scorer.
    if (update.type === 'bounce' && update.surface === 'goal') this.#keep('goal', update.tick, null);
    if (update.type === 'score' && update.cause === 'goal') this.#keep('goal', update.tick, update.seat);
    if (update.type === 'power_up') this.#keep('power-up', update.tick, update.seat);
    if (update.type === 'pickup') this.#pickups.set(update.id, update.seat);
    if (update.type === 'pickup_end') {
      if (update.caught) this.#keep('power-up', update.tick, this.#pickups.get(update.id));
      this.#pickups.delete(update.id);
    }
  }

  /** @type {(kind: Highlight['kind'], tick: number, seat: number | null | undefined) => void} */
  #keep(kind, tick, seat = null) {
    const slot = `${kind} ${Math.floor(tick / this.#ticksASlot)}`;
    if (this.#kept.get(slot)?.seat == null) this.#kept.set(slot, { kind, tick, seat });
  }
}
