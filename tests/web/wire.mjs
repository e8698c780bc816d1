// One way of a network, in virtual time.

/** Numbers from 0 to 1, by the generator of Park and Miller. */
export function seeded(seed) {
  let state = (seed * 2_654_435_761) % 2_147_483_647;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** With only a delay it is a socket: it delivers everything, in order. */
export class Wire {
  isCut = false;
  #random;
  #faults;
  #flying = [];

  constructor(random, faults) {
    this.#random = random;
    this.#faults = faults;
  }

  send(packet, now) {
    const { delayMs, jitterMs = 0, loss = 0, duplicates = 0 } = this.#faults;
    if (this.isCut || this.#random() < loss) return;
    do this.#flying.push({ packet, due: now + delayMs + this.#random() * jitterMs });
    while (this.#random() < duplicates);
  }

  take(now) {
    const arrived = this.#flying.filter(({ due }) => due <= now).sort((a, b) => a.due - b.due);
    this.#flying = this.#flying.filter(({ due }) => due > now);
    return arrived.map(({ packet }) => packet);
  }
}
