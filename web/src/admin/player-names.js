/** How long an answer is used before it is asked for again. */
const FRESH_MS = 5 * 60_000;
const MOST_KEPT = 1000;
/** The most requests that one call makes. A longer list gets the rest of its names at later refreshes. */
export const MOST_ASKED = 10;

/** Finds the names of players whom a list gives only by id, and remembers them. It does not touch the DOM. */
export class PlayerNames {
  /** @type {Map<string, { name?: string | null, at: number }>} */
  #known = new Map();
  #fetchName;

  /** @param {(player: string) => Promise<string | null | undefined>} fetchName */
  constructor(fetchName) {
    this.#fetchName = fetchName;
  }

  /**
   * Gives each item the `knownAs` of its player. One whose name cannot be fetched goes without.
   * @template {{ player?: string | null }} Item
   * @param {Item[]} items
   * @param {number} now In milliseconds.
   * @returns {Promise<(Item & { knownAs?: string })[]>}
   */
  async addTo(items, now) {
    if (this.#known.size > MOST_KEPT) this.#known.clear();
    const due = [...new Set(items.flatMap(({ player }) => player ?? []))].filter(
      (player) => now - (this.#known.get(player)?.at ?? -Infinity) >= FRESH_MS,
    );
    await Promise.all(
      due.slice(0, MOST_ASKED).map(async (player) => {
        this.#known.set(player, { name: await this.#fetchName(player).catch(() => null), at: now });
      }),
    );
    return items.map((item) => ({ ...item, knownAs: this.#known.get(item.player ?? '')?.name ?? undefined }));
  }
}
