/** @import { MatchRecord } from '../../types/wire' */

import { distinctNames } from '../names.js';
import { sidesOf } from '../sides.js';

/**
 * One person or bot in one seat of a match.
 * @typedef {object} LineUpEntry
 * @property {string | null} player
 * @property {string} name Distinct from the others in the line-up.
 * @property {number} seat
 * @property {boolean} bot
 * @property {number} points What they earned themselves.
 * @property {boolean} late They took the seat after the start.
 * @property {boolean} left They were not in the seat at the end.
 */

/**
 * Who played a match: those who finished it by side and seat, and then those who left. Several stays of one player in a
 * seat count as one. A bot that was replaced before it scored is left out.
 * @param {MatchRecord} match
 * @returns {LineUpEntry[]}
 */
export function lineUp(match) {
  /** @type {Map<string, LineUpEntry>} */
  const entries = new Map();
  staysOf(match).forEach((stay, index) => {
    // Nothing says whether two guests' stays were one person's.
    const who = `${stay.seat} ${stay.bot ? 'bot' : (stay.player ?? index)}`;
    const earlier = entries.get(who);
    entries.set(who, earlier ? { ...stay, points: earlier.points + stay.points, late: earlier.late } : stay);
  });
  const order = sidesOf(match).flat();
  const shown = [...entries.values()]
    .filter(({ bot, left, points }) => !(bot && left && !points))
    .sort((a, b) => Number(a.left) - Number(b.left) || order.indexOf(a.seat) - order.indexOf(b.seat));
  const names = distinctNames(shown.map(({ name }) => name));
  return shown.map((entry, index) => ({ ...entry, name: names[index] }));
}

/** @type {(match: MatchRecord) => LineUpEntry[]} */
function staysOf({ participants, names, bots, scores }) {
  if (participants?.length) {
    return participants.map(({ player = null, name, seat, bot, points, from = 0, left }) => {
      return { player, name, seat, bot, points, late: from > 0, left };
    });
  }
  // Version 0.1.0 stored only the last name in each seat.
  return names.flatMap((name, seat) =>
    name == null
      ? []
      : { player: null, name, seat, bot: bots[seat], points: scores[seat], late: false, left: false },
  );
}
