// Turns a scene's cues and changes into lines for the feed.

import type { Cue, Scene, MatchSetup } from '../net/scene.js';
import type { Snapshot } from '../../types/wire';
import { counted, formatScore, isolated, listed, powerUpName, signed } from '../format.js';
import { isRace, sidesOf } from '../sides.js';

/** A headline covers the court. */
export type Announcement = { text: string; seat?: number | null; headline?: boolean };

/** The person or bot in a seat, as the scoreboard shows them. Null for an empty seat. */
export type Occupant = { name: string; bot?: unknown; away?: boolean } | null;

/** The causes that a number on the court does not explain. */
const BONUS_NAMES: Record<string, string> = {
  knockout: 'Knockout',
  level_visit: 'New level',
  target_complete: 'Target bonus',
  second_left: 'Time bonus',
  morale: 'Morale bonus',
};
/** The seconds left at which there is a warning. */
const LAST_SECONDS = 10;
const FEW_LIVES = 3;

const livesLeft = (lives: number): Announcement => ({
  text: `${counted(lives, 'life', 'lives')} left`,
  headline: lives <= FEW_LIVES,
});

/** Absent for a side with nobody in it. */
const scoreOf = ({ players }: Snapshot, side: number[]): number | undefined =>
  side.map((seat) => players[seat]).find(Boolean)?.score;

/** The side that is ahead of all others. */
function leaderOf(snapshot: Snapshot, sides: number[][]): number[] | undefined {
  const [first, second] = sides
    .flatMap((side) => {
      const score = scoreOf(snapshot, side);
      return score == null ? [] : { side, score };
    })
    .sort((a, b) => b.score - a.score);
  return second && first.score > second.score ? first.side : undefined;
}

/** @param before The scene before it. */
export function announcementsOf(
  cues: Cue[],
  scene: Scene,
  before: Snapshot | null,
  { rules, physics_hz, seat: ownSeat }: MatchSetup,
  occupants: Occupant[],
): Announcement[] {
  const who = (seat: number): string =>
    seat === ownSeat ? 'You' : isolated(occupants[seat]?.name ?? 'A player');
  const headline = (text: string): Announcement => ({ text, headline: true });

  const scorer = (seat: number): string => (seat === ownSeat ? 'You score' : `${who(seat)} scores`);

  /** The two sides' scores, the player's own first. */
  function standing() {
    const sides =
      ownSeat != null && sidesOf(rules)[1].includes(ownSeat) ? [...sidesOf(rules)].reverse() : sidesOf(rules);
    return sides.map((side) => formatScore(scoreOf(scene, side) ?? 0)).join('–');
  }

  function describe(event: Cue): Announcement | false {
    switch (event.type) {
      case 'catch':
      case 'power_up': {
        const { seat, kind } = event;
        return { seat, text: (seat == null ? '' : `${who(seat)}: `) + powerUpName(kind) };
      }
      case 'score': {
        if (
          event.cause === 'goal' &&
          event.seat != null &&
          rules.serve_after_goal &&
          rules.sides?.length === 2
        )
          return { ...headline(`${scorer(event.seat)}! ${standing()}`), seat: event.seat };
        const name = event.event == null ? BONUS_NAMES[event.cause] : rules.events[event.event];
        return (
          !!name && {
            seat: event.seat,
            text: `${name.replace(/^./u, (first) => first.toUpperCase())} ${signed(event.points)}`,
          }
        );
      }
      case 'target':
        // In a race the results say who has won it.
        if (isRace(rules)) return false;
        // Arriving on a level may meet a target, and "Done" would seem to be about the level that only now begins.
        if (cues.some(({ type, tick }) => type === 'level' && tick === event.tick)) return false;
        return (
          event.done && !before?.targets[event.index]?.done && headline(`Done: ${rules.targets[event.index]}`)
        );
      case 'expiry':
        return headline(event.shielded ? 'Time ran out, but a shield held' : 'Time ran out');
      case 'sudden_death':
        return headline('Sudden death!');
      case 'level':
        return headline(rules.run ? 'Cleared!' : `Level: ${rules.levels[event.index]}`);
      case 'join':
        return !!before && { seat: event.seat, text: `${who(event.seat)} joined` };
      case 'leave':
        return !scene.players[event.seat] && { seat: event.seat, text: 'A player left' };
      default:
        return false;
    }
  }

  const announcements = cues.map(describe);
  if (before) {
    const [was, is] = [before.meters, scene.meters];
    const warning = LAST_SECONDS * physics_hz;
    const overloaded = ({ backlog, backlog_threshold }: Snapshot['meters']): boolean =>
      (backlog ?? 0) > (backlog_threshold ?? Infinity);
    const [leader, formerLeader] = [scene, before].map((each) => leaderOf(each, sidesOf(rules)));
    const leaders = leader?.filter((seat) => scene.players[seat]) ?? [];
    announcements.push(
      !!leader &&
        leader !== formerLeader && { seat: leaders[0], text: `${listed(leaders.map(who))} took the lead` },
      is.finale && !was.finale && headline('Finale!'),
      is.peak && !was.peak && headline('Peak hour!'),
      overloaded(is) && !overloaded(was) && { text: 'The backlog is sapping morale' },
      (is.lives ?? 0) < (was.lives ?? 0) && livesLeft(is.lives ?? 0),
      (was.time_left ?? 0) > warning &&
        (is.time_left ?? Infinity) <= warning &&
        headline(`${LAST_SECONDS} seconds left`),
      ...scene.players.map((player, seat) => {
        const out = player?.standing.out && before.players[seat]?.standing.out === false;
        return !!out && { ...headline(`${who(seat)} ${seat === ownSeat ? 'are' : 'is'} out`), seat };
      }),
    );
  }
  return announcements.filter((item) => !!item);
}
