// Turns a scene's cues and changes into lines for the feed.

/** @import { Cue, MatchSetup, Scene } from '../net/scene.js' */
/** @import { Occupant } from '../../types/client' */
/** @import { Snapshot } from '../../types/wire' */

import { counted, formatScore, isolated, listed, powerUpName, signed } from '../format.js';
import { isRace, sidesOf } from '../sides.js';

/** @typedef {{ text: string, seat?: number | null, headline?: boolean }} Announcement A headline covers the court. */

/** The causes that a number on the court does not explain. @type {Record<string, string>} */
const BONUS_NAMES = {
  knockout: 'Knockout',
  level_visit: 'New level',
  target_complete: 'Target bonus',
  second_left: 'Time bonus',
  morale: 'Morale bonus',
};
/** The seconds left at which there is a warning. */
const LAST_SECONDS = 10;
const FEW_LIVES = 3;

/** @type {(lives: number) => Announcement} */
const livesLeft = (lives) => ({
  text: `${counted(lives, 'life', 'lives')} left`,
  headline: lives <= FEW_LIVES,
});

/**
 * Absent for a side with nobody in it.
 * @type {(snapshot: Snapshot, side: number[]) => number | undefined}
 */
const scoreOf = ({ players }, side) => side.map((seat) => players[seat]).find(Boolean)?.score;

/**
 * The side that is ahead of all others.
 * @type {(snapshot: Snapshot, sides: number[][]) => number[] | undefined}
 */
function leaderOf(snapshot, sides) {
  const [first, second] = sides
    .flatMap((side) => {
      const score = scoreOf(snapshot, side);
      return score == null ? [] : { side, score };
    })
    .sort((a, b) => b.score - a.score);
  return second && first.score > second.score ? first.side : undefined;
}

/**
 * @param {Cue[]} cues
 * @param {Scene} scene
 * @param {Snapshot | null} before The scene before it.
 * @param {MatchSetup} setup
 * @param {Occupant[]} occupants
 * @returns {Announcement[]}
 */
export function announcementsOf(cues, scene, before, { rules, physics_hz, seat: ownSeat }, occupants) {
  /** @type {(seat: number) => string} */
  const who = (seat) => (seat === ownSeat ? 'You' : isolated(occupants[seat]?.name ?? 'A player'));
  /** @type {(text: string) => Announcement} */
  const headline = (text) => ({ text, headline: true });

  /** @type {(seat: number) => string} */
  const scorer = (seat) => (seat === ownSeat ? 'You score' : `${who(seat)} scores`);

  /** The two sides' scores, the player's own first. */
  function standing() {
    const sides =
      ownSeat != null && sidesOf(rules)[1].includes(ownSeat) ? [...sidesOf(rules)].reverse() : sidesOf(rules);
    return sides.map((side) => formatScore(scoreOf(scene, side) ?? 0)).join('–');
  }

  /** @type {(event: Cue) => Announcement | false} */
  function describe(event) {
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
        return (
          event.done && !before?.targets[event.index]?.done && headline(`Done: ${rules.targets[event.index]}`)
        );
      case 'expiry':
        return headline(event.shielded ? 'Time ran out, but a shield held' : 'Time ran out');
      case 'sudden_death':
        return headline('Sudden death!');
      case 'level':
        return headline(`Level: ${rules.levels[event.index]}`);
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
    /** @type {(meters: Snapshot['meters']) => boolean} */
    const overloaded = ({ backlog, backlog_threshold }) => (backlog ?? 0) > (backlog_threshold ?? Infinity);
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
        (is.time_left ?? 0) <= warning &&
        headline(`${LAST_SECONDS} seconds left`),
      ...scene.players.map((player, seat) => {
        const out = player?.standing.out && before.players[seat]?.standing.out === false;
        return !!out && { ...headline(`${who(seat)} ${seat === ownSeat ? 'are' : 'is'} out`), seat };
      }),
    );
  }
  return announcements.filter((item) => !!item);
}
