// A tournament's rounds, arranged for showing. It does not touch the DOM.

/** @import { Round, StandingsRow, Table, Tournament } from '../../types/wire' */

import { distinctNames } from '../names.js';

/**
 * @typedef {Table | { bye: string } | null} Slot A place in the bracket. Null while it is not known who plays there.
 *
 * @typedef {object} Column
 * @property {number} round From 1.
 * @property {Slot[]} slots
 * @property {boolean} branches Each two of its slots lead to one of the next column, in order.
 */

/**
 * A distinct name for each player. Equal names are numbered in an order that does not follow the ranks.
 * @param {StandingsRow[]} rows
 */
export function namesOf(rows) {
  const ordered = [...new Map(rows.map(({ player, name }) => [player, name]))].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const names = distinctNames(ordered.map(([, name]) => name));
  return new Map(ordered.map(([player], index) => [player, names[index]]));
}

/**
 * Up to three, best first. Someone who was called to a table and never played is passed over.
 * @type {(tournament: Pick<Tournament, 'standings' | 'rounds'>) => StandingsRow[]}
 */
export function podiumOf({ standings, rounds }) {
  const finished = rounds.flatMap(({ matches }) => matches).filter((table) => table.finished);
  const called = new Set(finished.flatMap(({ players }) => players));
  const placed = standings.filter(
    ({ player, status, played, byes }) => status !== 'removed' && (played || (byes && !called.has(player))),
  );
  return finished.length ? placed.slice(0, 3) : [];
}

/**
 * A knockout's bracket, from the first round to the final.
 * @type {(tournament: Pick<Tournament, 'rounds' | 'planned_rounds'>) => Column[]}
 */
export function bracketOf({ rounds, planned_rounds }) {
  const columns = rounds.map(slotsOf);
  for (let left = (planned_rounds ?? 0) - rounds.length; columns.length && left > 0; left--) {
    const half = Math.ceil(columns[columns.length - 1].length / 2);
    columns.push(Array(left === 1 ? 1 : half).fill(null));
  }
  return columns.map((slots, index) => ({
    round: index + 1,
    slots,
    branches: leadsTo(slots, columns[index + 1]),
  }));
}

/**
 * Byes alternate with tables, as the server pairs them.
 * @type {(round: Round) => Slot[]}
 */
function slotsOf({ matches, byes }) {
  return Array.from({ length: Math.max(matches.length, byes.length) }, (_, index) => [
    ...byes.slice(index, index + 1).map((bye) => ({ bye })),
    ...matches.slice(index, index + 1),
  ]).flat();
}

/** @param {Slot} slot */
const playersIn = (slot) => (!slot ? [] : 'bye' in slot ? [slot.bye] : slot.players);

/** @type {(slots: Slot[], next: Slot[] | undefined) => boolean} */
function leadsTo(slots, next) {
  if (slots.length !== 2 * (next?.length ?? 0)) return false;
  // From a larger table, the runner-up crosses to the other half.
  if (slots.length > 2 && slots.some((slot) => playersIn(slot).length > 2)) return false;
  return !!next?.every((slot, index) => {
    const feeders = slots.slice(2 * index, 2 * index + 2).flatMap(playersIn);
    return playersIn(slot).every((player) => feeders.includes(player));
  });
}

/**
 * The table to watch after the one in `room`: the next that is being played, or else the first.
 * @type {(tournament: Pick<Tournament, 'rounds'>, room?: string | null) => Table | undefined}
 */
export function nextLiveTable({ rounds }, room) {
  const live = rounds.at(-1)?.matches.filter((table) => table.room) ?? [];
  return live[live.findIndex((table) => table.room === room) + 1] ?? live[0];
}
