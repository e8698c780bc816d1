/** @import { ModeListing } from '../../types/wire' */

import { make } from './dom.js';

/** @param {ModeListing[]} modes */
export function defaultFirst(modes) {
  return [...modes].sort((a, b) => Number(b.default) - Number(a.default));
}

/**
 * The contents of a mode's card.
 * @param {ModeListing} mode
 */
export function modeSummary({ name, description, team }) {
  return [make('b', 'mode', name), team && make('span', 'tag', 'team'), make('small', '', description)];
}
