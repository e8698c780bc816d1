import type { Update } from '../../../types/wire';
import { isSmashed } from '../smash.js';

/** The most events queued for the next frame. A hidden tab draws no frames. */
const MOST_QUEUED = 256;
/** A predicted and a confirmed contact of one name are the same event if they are this many seconds apart or less. */
const SAME_WITHIN = 0.08;

function contactName(event: Update): string | null {
  if (event.type === 'hit') return `${event.id} ${event.cell}`;
  if (event.type === 'swing') return `swing ${event.seat}`;
  if (event.type === 'traits' && isSmashed(event.traits)) return `smash ${event.id}`;
  if (event.type === 'pickup_end') return `pickup ${event.id} ${event.caught}`;
  return event.type === 'bounce' ? `${event.id} ${event.seat} ${event.surface}` : null;
}

/**
 * Merges predicted and confirmed events so that each is emitted once: a contact when it is first predicted, and
 * anything else when the server reports it.
 */
export class EventDeduplicator {
  #seat;
  #sameWithin;
  #queue: Update[] = [];
  /** Contacts that have been emitted and not yet confirmed. */
  #emitted: { name: string; tick: number }[] = [];

  constructor(seat: number, physicsHz: number) {
    this.#seat = seat;
    this.#sameWithin = SAME_WITHIN * physicsHz;
  }

  predicted(events: Update[]) {
    for (const event of events) {
      // Whether another player misses depends on input that is still on its way.
      const doubtful =
        event.type === 'bounce' && event.seat !== this.#seat && ['goal', 'shield'].includes(event.surface);
      if (doubtful || this.#find(event) >= 0) continue;
      this.#emitted.push({ name: contactName(event) ?? '', tick: event.tick });
      this.#queue.push(event);
    }
  }

  confirmed(updates: Update[], tick: number) {
    for (const update of updates) {
      const emitted = this.#find(update);
      if (emitted < 0) this.#queue.push(update);
      else this.#emitted.splice(emitted, 1);
    }
    this.#emitted = this.#emitted.filter((contact) => contact.tick > tick - this.#sameWithin);
    this.#queue = this.#queue.slice(-MOST_QUEUED);
  }

  take() {
    return this.#queue.splice(0);
  }

  #find(event: Update) {
    const name = contactName(event);
    return this.#emitted.findIndex(
      (emitted) => emitted.name === name && Math.abs(emitted.tick - event.tick) <= this.#sameWithin,
    );
  }
}
