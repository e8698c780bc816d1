// A shared mode goes by its id in rooms, records and tournaments, and people see its title instead.

import { requestJson } from '../api.js';
import { DRAFT_ID, isSharedId, modeTitle, rememberTitle } from '../mode-titles.js';
import { make, setText } from './dom.js';

/** @type {Map<string, Promise<void>>} */
const requests = new Map();

/**
 * Resolves once `modeTitle` knows all that it will about this mode. It never rejects.
 * @param {string} mode
 */
export async function loadTitle(mode) {
  if (isSharedId(mode) && mode !== DRAFT_ID && !requests.has(mode)) {
    const remember = (/** @type {{ title: string }} */ { title }) => rememberTitle(mode, title);
    // A withdrawn mode has no title any more.
    requests.set(
      mode,
      requestJson(`modes/${mode}`).then(remember, () => {}),
    );
  }
  await requests.get(mode);
}

/**
 * An element that names a mode.
 * @type {(mode: string, tag?: 'b' | 'span') => HTMLElement}
 */
export function modeLabel(mode, tag = 'span') {
  const label = make(tag, { className: 'mode', dir: 'auto' }, modeTitle(mode));
  loadTitle(mode).then(() => setText(label, modeTitle(mode)));
  return label;
}
