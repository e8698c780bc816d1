// A finished match as the rows of a table. It does not touch the DOM.

/** @import { Person } from '../../types/client' */
/** @import { GameOver, Participant, Stats } from '../../types/wire' */

import { distinctNames } from '../names.js';

/**
 * @typedef {object} Standing One stay in a seat.
 * @property {Pick<Participant, 'seat' | 'name'> & Partial<Participant>} stay
 * @property {string} label
 * @property {Person | undefined} person Whose it was, if they are still in the room.
 * @property {Stats | null} stats The seat's, for whoever had it at the end.
 * @property {number} points The seat's score for whoever had it at the end, else what the stay earned.
 */

/**
 * Those who finished, by rank, and then those who left, in the order that they came.
 * @param {GameOver} result
 * @param {Person[]} people Who is in the room now. They may have changed seats since.
 * @param {(number | null | undefined)[]} lastIds Who had each seat at the end, if this page saw that.
 * @returns {Standing[]}
 */
export function standingsOf({ participants, names, stats, scores }, people, lastIds) {
  /** @type {Standing['stay'][]} */
  const stays = participants?.length
    ? participants
    : // A result from a version that kept no participants.
      names.flatMap((name, seat) => (name == null ? [] : [{ name, seat }]));
  const unclaimed = new Set(people);
  /** @param {Standing['stay']} stay */
  function personOf({ left, seat, player, name, bot }) {
    if (left || bot)
      return people.find((person) => player && person.player === player && person.name === name);
    const candidates = [...unclaimed];
    const person =
      candidates.find(({ id }) => id != null && id === lastIds[seat]) ??
      candidates.find((other) => !other.bot && other.name === name && (other.player ?? null) === (player ?? null));
    if (person) unclaimed.delete(person);
    return person;
  }

  const owners = stays.map(personOf);
  // Someone who is still here keeps the room's label, and the rest are numbered after those.
  const labels = stays.map(({ name }, index) => (owners[index]?.name === name ? owners[index].label : null));
  const taken = [...new Set(labels)];
  const others = distinctNames([...taken, ...stays.map(({ name }, index) => (labels[index] ? null : name))]);
  const standings = stays.map((stay, index) => ({
    stay,
    label: labels[index] ?? others[taken.length + index] ?? stay.name,
    person: owners[index],
    stats: stay.left ? null : stats[stay.seat],
    points: stay.left ? (stay.points ?? 0) : scores[stay.seat],
  }));
  return standings.sort((a, b) => (a.stats?.rank ?? Number.MAX_VALUE) - (b.stats?.rank ?? Number.MAX_VALUE));
}
