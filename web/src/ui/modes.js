/** @import { ModeListing } from '../../types/wire' */

import { messageOf } from '../api.js';
import { make, toast } from './dom.js';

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
    make('b', { className: 'mode', dir: 'auto' }, mode.title ?? mode.name),
    format && make('span', 'tag', format),
    make('small', '', mode.description),
  ];
}

/**
 * Asks for a shared mode, in a dialog that is fetched on first use.
 * @param {(mode: ModeListing) => void} choose It may throw, to refuse the mode and say why.
 */
export function askForSharedMode(choose) {
  import('./shared-modes/picker.js').then(
    (picker) => picker.pickSharedMode(choose),
    (error) => toast(messageOf(error)),
  );
}

/**
 * Chooses a radio button's card, and puts it first in its list unless the list has one of that value.
 * @type {(list: Element, card: HTMLElement) => void}
 */
export function chooseCard(list, card) {
  const own = card.querySelector('input');
  const known = [...list.querySelectorAll('input')].find(({ value }) => value === own?.value);
  if (!known) list.prepend(card);
  (known ?? own)?.click();
}

/**
 * Who plays whom, as in "2 v 2". Null where each of four plays alone.
 * @param {ModeListing} mode
 */
export function matchUp({ team, sides }) {
  return team ? 'team' : sides?.map(({ length }) => length).join(' v ') || null;
}
