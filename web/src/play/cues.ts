import type { Cue, MatchSetup, Scene } from '../net/scene.js';
import type { PickupKind, Update } from '../../types/wire';
import { isSmashed, swingAt } from '../net/smash.js';
import { areAllies } from '../sides.js';

/** Far more than are ever under way. The news of a catch may come after the pickup has left the scene. */
const PICKUPS_KEPT = 32;

/** Turns each scene's events into cues for effects, sounds and announcements. It does not touch the DOM. */
export class Cues {
  #setup;
  /** By id, the oldest first. */
  #pickups: Map<number, { seat: number; kind: PickupKind }> = new Map();
  #lastScore: Update | null = null;
  #wasRecovering = false;

  constructor(setup: MatchSetup) {
    this.#setup = setup;
  }

  of(scene: Scene): Cue[] {
    const dropped = scene.events.filter((event) => event.type === 'pickup');
    for (const { id, seat, kind } of [...scene.extras.pickups, ...dropped])
      this.#pickups.set(id, { seat, kind });
    for (const id of this.#pickups.keys()) if (this.#pickups.size > PICKUPS_KEPT) this.#pickups.delete(id);
    return [...scene.events.flatMap((event) => this.#translate(event, scene)), ...this.#recovery(scene)];
  }

  #translate(event: Update, { balls }: Scene): Cue[] {
    const { tick } = event;
    if (event.type === 'traits' && isSmashed(event.traits)) {
      const seat = balls.find(({ id }) => id === event.id)?.owner;
      return seat == null ? [] : [{ type: 'smash', tick, id: event.id, seat }];
    }
    if (event.type === 'pickup_end') {
      const pickup = event.caught && this.#pickups.get(event.id);
      // What a bolt does is told by the boss's own update.
      return pickup && pickup.kind !== 'bolt' ? [{ type: 'catch', tick, ...pickup }] : [];
    }
    if (event.type !== 'score' || event.seat == null) return [event];
    // A side's points are sent once for each of its seats, the earner's first.
    const last = this.#lastScore;
    this.#lastScore = event;
    const repeats = last?.type === 'score' && last.tick === tick && last.total === event.total;
    return repeats && areAllies(this.#setup.rules, event.seat, last.seat) ? [] : [event];
  }

  #recovery({ extras, tick }: Scene): Cue[] {
    const { rules, seat } = this.#setup;
    if (seat == null) return [];
    const was = this.#wasRecovering;
    this.#wasRecovering = swingAt(rules, extras.swings[seat], tick).phase === 'recovering';
    return was && !this.#wasRecovering ? [{ type: 'recovered', tick, seat }] : [];
  }
}
