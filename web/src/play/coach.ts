import { isTrap } from '../net/perks.js';
import type { Cue, MatchSetup, Scene } from '../net/scene.js';
import { swingAt } from '../net/smash.js';

/** How far the paddle must have been steered, as a share of its wall, for that to count as learnt. */
const STEERED_SHARE = 0.3;

/** The most urgent first, each with the seconds of play for which it is shown at most. */
const LESSONS = [
  ['move', 15],
  ['dodge', 5],
  ['catch', 5],
  ['recover', 3],
  ['smash', 25],
] as const;

export type Lesson = (typeof LESSONS)[number][0];

/**
 * Teaches a player the controls in play, one lesson at a time, each when it first matters. A lesson is learnt once
 * the player has done it, or has been shown it for long enough. It does not touch the DOM.
 */
export class Coach {
  /** The player has touched a control. Until then it is a bot that moves the paddle, if anything does. */
  steered = false;
  #setup;
  #learnt;
  #onLearnt;
  /** For how many ticks each lesson has been shown. */
  #shown: Partial<Record<Lesson, number>> = {};
  #travelled = 0;
  #before: { tick: number; position: number } | null = null;

  /** @param setup A player's. */
  constructor(setup: MatchSetup, learnt: string[], onLearnt: (learnt: string[]) => void) {
    this.#setup = setup;
    this.#learnt = new Set(learnt);
    this.#onLearnt = onLearnt;
  }

  /** The lesson to show with this scene, if any. Call it for every scene. */
  lesson({ tick, players, extras }: Scene, cues: Cue[]): Lesson | null {
    const { arena, rules, physics_hz, seat } = this.#setup;
    const player = seat != null && players[seat];
    if (!player || player.standing.out) return null;
    const { position } = player.paddle;
    const before = this.#before ?? { tick, position };
    this.#before = { tick, position };

    if (this.steered) this.#travelled += Math.abs(position - before.position);
    if (this.#travelled > arena.size * STEERED_SHARE) this.#learn('move');
    for (const cue of cues) {
      if (!this.steered || !('seat' in cue) || cue.seat !== seat) continue;
      if (cue.type === 'smash') this.#learn('smash');
      if (cue.type === 'catch' && cue.kind !== 'narrow') this.#learn('catch');
    }

    const coming = extras.pickups.filter((pickup) => pickup.seat === seat);
    const matters = {
      move: true,
      dodge: coming.some(({ kind }) => kind === 'narrow'),
      catch: coming.some(({ kind }) => !isTrap(kind)),
      recover: swingAt(rules, extras.swings[seat], tick).phase !== 'ready',
      smash: !!rules.smash,
    };
    const due = LESSONS.find(([lesson]) => matters[lesson] && !this.#learnt.has(lesson));
    if (!due) return null;
    const [lesson, seconds] = due;
    // A hidden tab draws no scenes, and that time teaches nothing.
    const shown = (this.#shown[lesson] ?? 0) + Math.min(tick - before.tick, physics_hz / 4);
    this.#shown[lesson] = shown;
    if (shown > seconds * physics_hz) this.#learn(lesson);
    return lesson;
  }

  #learn(lesson: Lesson) {
    if (!this.#learnt.has(lesson)) this.#onLearnt([...this.#learnt.add(lesson)]);
  }
}
