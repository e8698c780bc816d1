// Keeps the match that this tab saw through a reload, since no message tells a page who broke which brick.

/** @import { SeenMatch } from '../../types/client' */

import { loadItem, saveItem } from '../storage.js';

const KEY = 'seen-match.1';

/** @param {SeenMatch} match */
export function saveSeenMatch(match) {
  saveItem(KEY, JSON.stringify(match), 'sessionStorage');
}

/** @returns {SeenMatch | null} */
export function loadSeenMatch() {
  return JSON.parse(loadItem(KEY, 'sessionStorage') ?? 'null');
}
