// Turns a scene's events and changes into lines for the feed.

/** @import { Occupant, Scene, MatchSetup } from '../../types/client' */
/** @import { Snapshot, Update } from '../../types/wire' */

import { POWER_UP_NAMES, counted, isolated, signed } from '../format.js';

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
 * The seat that is ahead of all others, or -1.
 * @param {Snapshot} snapshot
 */
function leaderOf({ players }) {
  const rivals = players.filter((player) => player != null);
  if (rivals.length < 2) return -1;
  return players.findIndex(
    (player) => player && rivals.every((other) => other === player || other.score < player.score),
  );
}

/**
 * @param {Scene} scene
 * @param {Snapshot | null} before The scene before it.
 * @param {MatchSetup} setup
 * @param {Occupant[]} occupants
 * @returns {Announcement[]}
 */
export function announcementsOf(scene, before, { rules, physics_hz, seat: ownSeat }, occupants) {
  /** @type {(seat: number) => string} */
  const who = (seat) => (seat === ownSeat ? 'You' : isolated(occupants[seat]?.name ?? 'A player'));
  /** @type {(text: string) => Announcement} */
  const headline = (text) => ({ text, headline: true });

  /** @type {(event: Update) => Announcement | false} */
  function describe(event) {
    switch (event.type) {
      case 'power_up': {
        const { seat, kind } = event;
        return { seat, text: (seat == null ? '' : `${who(seat)}: `) + (POWER_UP_NAMES[kind] ?? 'Power-up') };
      }
      case 'score': {
        const name = event.event == null ? BONUS_NAMES[event.cause] : rules.events[event.event];
        return (
          !!name && {
            seat: event.seat,
            text: `${name.replace(/^./u, (first) => first.toUpperCase())} ${signed(event.points)}`,
          }
        );
      }
      case 'target':
        return (
          event.done && !before?.targets[event.index]?.done && headline(`Done: ${rules.targets[event.index]}`)
        );
      case 'expiry':
        return headline(event.shielded ? 'Time ran out, but a shield held' : 'Time ran out');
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

  const announcements = scene.events.map(describe);
  if (before) {
    const [was, is] = [before.meters, scene.meters];
    const warning = LAST_SECONDS * physics_hz;
    /** @type {(meters: Snapshot['meters']) => boolean} */
    const overloaded = ({ backlog, backlog_threshold }) => (backlog ?? 0) > (backlog_threshold ?? Infinity);
    const leader = leaderOf(scene);
    announcements.push(
      leader >= 0 && leader !== leaderOf(before) && { seat: leader, text: `${who(leader)} took the lead` },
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
