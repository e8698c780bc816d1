import type { Snapshot } from '../../../types/wire';

/** The time in which a correction shrinks to about a third. */
const SETTLE_MS = 60;
/** A correction of more than this share of the arena is shown at once: gliding that far would mislead. */
const LONGEST_GLIDE = 0.2;

/** Each coordinate in a snapshot, under a name that is the same in the next. */
function mapCoordinates({ balls, players }: Snapshot, change: (name: string, value: number) => number) {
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
  /** From where each coordinate is to where it is drawn. */
  #offsets = new Map<string, number>();
  #longest;
  #easedAt = 0;

  constructor(arenaSize: number) {
    this.#longest = arenaSize * LONGEST_GLIDE;
  }

  /** Sets the offsets from two forecasts of the same moment. */
  correct(old: Snapshot, corrected: Snapshot) {
    const drawn = new Map<string, number>();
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

  /** Moves things to where they should be drawn. */
  apply(snapshot: Snapshot, now: number) {
    const left = Math.exp(Math.min(0, this.#easedAt - now) / SETTLE_MS);
    this.#easedAt = now;
    for (const [name, offset] of this.#offsets) this.#offsets.set(name, offset * left);
    if (this.#offsets.size) mapCoordinates(snapshot, (name, value) => value + (this.#offsets.get(name) ?? 0));
  }
}
