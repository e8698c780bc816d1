import { clamp } from './geometry.js';

/** The server's pace is read from the least delayed batch within this window. */
const PACE_WINDOW_MS = 1500;
/** How many measurements of the lead are kept. Pings give two a second. */
const LEAD_SAMPLES = 24;
/** At most one late input is measured in this time, so that one stall cannot displace all other measurements. */
const LATE_EVERY_MS = 400;
/** The lead until there is a measurement. */
const FIRST_LEAD_MS = 100;
/** Added to the worst measurement, beside one tick. */
const MARGIN_MS = 12;
/** A further margin for uncertainty, divided by the number of measurements. */
const UNCERTAINTY_MS = 30;
/** A measurement counts as at most this far above the median. With the margin, it covers TCP's repeat of a packet. */
const LONGEST_JITTER_MS = 80;
/** One further above it than this was a stall, which no lead would have covered. */
const STALL_MS = 150;
/** A stall counts only while it is among this many newest measurements, since the link may have slowed for good. */
const STALL_SAMPLES = 3;
/** The server holds an early input for a second at most. */
const LONGEST_LEAD_MS = 700;
/** With no batch for this long the clock stops, rather than predict without data. */
const LONGEST_SILENCE_MS = 300;
/** The most by which the clock runs fast or slow to make up a difference. Lateness costs more than earliness. */
const GAIN = 0.15;
const LOSS = 0.04;
/** A clock that is this far behind jumps. */
const JUMP_MS = 150;

/**
 * The tick that a player should be shown: the one by which an input sent now will have reached the server.
 *
 * Batches give the server's pace, and pongs the lead on it. Neither assumes that both ways take equally long.
 * Inside, ticks are in milliseconds.
 */
export class TickClock {
  #tickMs;
  #batches: { at: number; offset: number }[] = [];
  #leads: number[] = [];
  #lead = FIRST_LEAD_MS;
  /** From the local time to the newest tick that could have been heard of by then. */
  #heardOffset = 0;
  #lateAt = -Infinity;
  #newest = 0;
  #shown = 0;
  #shownAt = 0;

  constructor(physicsHz: number) {
    this.#tickMs = 1000 / physicsHz;
  }

  /** Whether a batch has come since the clock was made or stopped. */
  get running() {
    return this.#batches.length > 0;
  }

  /** Holds the shown tick until the next batch. The lead belongs to the link, and is kept. */
  stop() {
    this.#batches = [];
  }

  batch(tick: number, now: number) {
    const starts = !this.running;
    this.tickAt(now);
    this.#newest = tick * this.#tickMs;
    this.#batches = this.#batches.filter(({ at }) => at > now - PACE_WINDOW_MS);
    this.#batches.push({ at: now, offset: this.#newest - now });
    this.#heardOffset = Math.max(...this.#batches.map(({ offset }) => offset));
    this.#shown = Math.max(this.#shown, this.#newest + (starts ? this.#lead : 0));
  }

  /** A message sent at `sentAt` found the server at this tick, or between matches, and its answer has come. */
  measure(tick: number | null, sentAt: number, now: number) {
    const lead =
      tick != null && this.running ? tick * this.#tickMs - sentAt - this.#heardOffset : now - sentAt;
    this.#leads = [...this.#leads, lead].slice(-LEAD_SAMPLES);
    const count = this.#leads.length;
    const median = [...this.#leads].sort((a, b) => a - b)[count >> 1];
    const counted = this.#leads.filter(
      (each, index) => each < median + STALL_MS || index >= count - STALL_SAMPLES,
    );
    const worst = Math.min(Math.max(...counted), median + LONGEST_JITTER_MS);
    this.#lead = clamp(worst + this.#tickMs + MARGIN_MS + UNCERTAINTY_MS / count, 0, LONGEST_LEAD_MS);
  }

  /** An input has missed its tick, and found the server at this one. That tells sooner than the next ping would. */
  late(tick: number, sentAt: number, now: number) {
    if (now - this.#lateAt < LATE_EVERY_MS) return;
    this.#lateAt = now;
    this.measure(tick, sentAt, now);
  }

  /** The tick to show now. It has a fraction, and never decreases. */
  tickAt(now: number) {
    const passed = Math.max(0, now - this.#shownAt);
    this.#shownAt += passed;
    if (this.running) {
      const behind = this.#shownAt + this.#heardOffset + this.#lead - (this.#shown + passed);
      const change = Math.abs(behind) > JUMP_MS ? behind : clamp(behind, -LOSS * passed, GAIN * passed);
      const limit = this.#newest + this.#lead + LONGEST_SILENCE_MS;
      this.#shown = Math.max(this.#shown, Math.min(this.#shown + passed + change, limit));
    }
    return this.#shown / this.#tickMs;
  }
}
