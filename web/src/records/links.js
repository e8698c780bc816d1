/** @import { Child } from '../ui/dom.js' */

import { make } from '../ui/dom.js';

/** @type {(id: string, label: string) => HTMLElement} */
export function replayLink(id, label) {
  const href = `?replay=${encodeURIComponent(id)}`;
  return make('a', { className: 'button replay', href, ariaLabel: `Replay: ${label}` }, 'Replay');
}

/**
 * Links to a player's profile. A guest or a bot has none, and gets a plain element.
 * @param {string | null | undefined} player
 * @param {Child[]} children
 */
export function playerLink(player, ...children) {
  return player
    ? make('a', { className: 'player', href: `?player=${encodeURIComponent(player)}` }, ...children)
    : make('span', 'player', ...children);
}
