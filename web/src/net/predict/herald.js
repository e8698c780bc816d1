/** @import { Update } from '../../../types/wire' */

/** Events that wait for a frame. A hidden tab draws none. */
const MOST_WAITING = 256;
/** Two like contacts this close, in seconds, are the same one, foreseen a little wrongly. */
const SAME_WITHIN = 0.08;

/** @type {(event: Update) => string | null} */
function contactName(event) {
  if (event.type === 'hit') return `${event.id} ${event.cell}`;
  return event.type === 'bounce' ? `${event.id} ${event.seat} ${event.surface}` : null;
}

/** Tells each event once: a contact when it is first foreseen, and anything else when the server reports it. */
export class Herald {
  #seat;
  #sameWithin;
  /** @type {Update[]} */
  #waiting = [];
  /** Contacts that have been told and not yet confirmed. @type {{ name: string, tick: number }[]} */
  #told = [];

  /**
   * @param {number} seat
   * @param {number} physicsHz
   */
  constructor(seat, physicsHz) {
    this.#seat = seat;
    this.#sameWithin = SAME_WITHIN * physicsHz;
  }

  /** @param {Update[]} events */
  foreseen(events) {
    for (const event of events) {
      // Whether another player misses depends on input that is still on its way.
      const doubtful = event.type === 'bounce' && event.seat !== this.#seat && ['goal', 'shield'].includes(event.surface);
      if (doubtful || this.#find(event) >= 0) continue;
      this.#told.push({ name: contactName(event) ?? '', tick: event.tick });
      this.#waiting.push(event);
    }
  }

  /** @type {(updates: Update[], tick: number) => void} */
  confirmed(updates, tick) {
    for (const update of updates) {
      const told = this.#find(update);
      if (told < 0) this.#waiting.push(update);
      else this.#told.splice(told, 1);
    }
    this.#told = this.#told.filter((contact) => contact.tick > tick - this.#sameWithin);
    this.#waiting = this.#waiting.slice(-MOST_WAITING);
  }

  take() {
    return this.#waiting.splice(0);
  }

  /** @param {Update} event */
  #find(event) {
    const name = contactName(event);
    return this.#told.findIndex((told) => told.name === name && Math.abs(told.tick - event.tick) <= this.#sameWithin);
  }
}
