import type { Steering } from '../scene.js';

/** Two seconds of input at the most that the server admits. Any older will not be acknowledged now. */
const MOST_PENDING = 240;

export type Input = { seq: number; tick: number; steering: Steering; action: boolean; sentAt: number };

/** The player's inputs that the server has yet to acknowledge, to be played again over each new batch. */
export class Inputs {
  /** What the server is following. Null when that is not known, as when a bot has had the paddle. */
  applied = null as Steering | null;
  #pending: Input[] = [];
  #seq = 0;

  get settled() {
    return !this.#pending.length;
  }

  /** What the server will be following once every input has reached it. Null when that is not known. */
  get latest() {
    return this.#pending.at(-1)?.steering ?? this.applied;
  }

  /** Returns the input's message. The server applies inputs in order, so a tick never falls. */
  add(steering: Steering, action: boolean, earliest: number, sentAt: number) {
    const tick = Math.max(earliest, this.#pending.at(-1)?.tick ?? 0);
    const seq = ++this.#seq;
    this.#pending = [...this.#pending, { seq, tick, steering, action, sentAt }].slice(-MOST_PENDING);
    return { type: 'input' as const, seq, tick, ...steering, ...(action && { action }) };
  }

  /** Returns the input, unless it was another connection's. */
  acknowledge(seq: number) {
    const input = this.#pending.splice(0, this.#pending.findIndex((each) => each.seq === seq) + 1).at(-1);
    if (input) this.applied = input.steering;
    return input;
  }

  /** What moves the paddle on this tick. An input that is overdue counts from the first tick that is asked about. */
  at(tick: number) {
    let steering = this.applied;
    for (const input of this.#pending) if (input.tick <= tick) steering = input.steering;
    return steering;
  }

  /** The tick of the newest action that the server has yet to acknowledge. One that is overdue counts as `earliest`. */
  actionTick(earliest: number) {
    const input = this.#pending.filter(({ action }) => action).at(-1);
    return input ? Math.max(input.tick, earliest) : null;
  }

  clear() {
    this.applied = null;
    this.#pending = [];
  }
}
