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
export function modeSummary(mode) {
  const format = matchUp(mode);
  return [
    make('b', 'mode', mode.name),
    format && make('span', 'tag', format),
    make('small', '', mode.description),
  ];
}

/**
 * Who plays whom, as in "2 v 2". Null where each of four plays alone.
 * @param {ModeListing} mode
 */
export function matchUp({ team, sides }) {
  return team ? 'team' : sides?.map(({ length }) => length).join(' v ') || null;
}
