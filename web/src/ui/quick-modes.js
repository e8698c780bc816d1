// The front page's choice of what Play plays.

/** @import { ModeListing } from '../../types/wire' */

import { loadItem, saveItem } from '../storage.js';
import { byId, fill, make } from './dom.js';
import { matchUp } from './modes.js';

/** The server's default mode is offered too, if it is another. */
const OFFERED = ['duel', 'doubles', 'arena'];

const list = byId('quick-modes');

/** The mode that is chosen. Null, for the server's default, until the choices have come. */
export function quickMode() {
  return [...list.querySelectorAll('input')].find(({ checked }) => checked)?.value ?? null;
}

/** @param {ModeListing[]} listings */
export function offerQuickModes(listings) {
  if (list.children.length) return;
  const modes = listings
    .filter((mode) => mode.default || OFFERED.includes(mode.name))
    .sort((a, b) => OFFERED.indexOf(a.name) - OFFERED.indexOf(b.name));
  const chosen = modes.find(({ name }) => name === loadItem('mode')) ?? modes.find((mode) => mode.default);
  fill(
    list,
    modes.map((mode) => choice(mode, mode === chosen)),
  );
}

/** @type {(mode: ModeListing, checked: boolean) => HTMLElement} */
function choice(mode, checked) {
  const onchange = () => saveItem('mode', mode.name);
  const input = make('input', { type: 'radio', name: 'quick-mode', value: mode.name, checked, onchange });
  const format = make('small', '', matchUp(mode) ?? 'all v all');
  return make('label', { title: mode.description }, input, make('b', 'mode', mode.name), format);
}
