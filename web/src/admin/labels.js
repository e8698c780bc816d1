import { distinctNames } from '../names.js';

/**
 * Gives each of a room's people a `label`. Equal names are numbered in the order of arrival, as in the game.
 * @template {{ id: number, name: string }} Person
 * @param {Person[]} people
 */
export function withLabels(people) {
  const arrivals = [...people].sort((a, b) => a.id - b.id);
  const labels = distinctNames(arrivals.map(({ name }) => name || null));
  return people.map((person) => ({ ...person, label: labels[arrivals.indexOf(person)] ?? '' }));
}
