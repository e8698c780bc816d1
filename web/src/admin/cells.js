// Parts that many pages show.

/** @import { Child } from '../ui/dom.js' */

import { make } from '../ui/dom.js';
import { addressOf } from './address.js';
import { formatMoment } from './units.js';

/** Enough of a player's id to tell it by. */
const SHORT_ID = 8;

/** @type {(page: string, query: Record<string, string>, ...children: Child[]) => HTMLElement} */
export const pageLink = (page, query, ...children) =>
  make('a', { href: addressOf(page, query) }, ...children);

/** @param {string} code */
export const roomLink = (code) => pageLink('room', { code }, make('code', '', code));

/**
 * Leads to the player's page. A guest or a bot has none. Without a name it shows the start of the id.
 * @type {(player: string | null | undefined, name?: string) => HTMLElement}
 */
export function playerLink(player, name) {
  const label = name ? usersText(name) : make('code', '', player?.slice(0, SHORT_ID) ?? '–');
  return player ? pageLink('player', { id: player }, label) : label;
}

/**
 * What someone typed, kept from reordering the text around it.
 * @param {string} text
 */
export const usersText = (text) => make('bdi', '', text);

/** @param {number} ms Since 1970. */
export const moment = (ms) => make('time', '', formatMoment(ms));

/** @type {(text: string, tone?: 'good' | 'warn' | 'bad') => HTMLElement} */
export const tag = (text, tone) => make('span', `tag ${tone ?? ''}`, text);

/** @type {(...children: Child[]) => HTMLElement} */
export const note = (...children) => make('small', '', ...children);

/** @type {(title: Child, ...tools: Child[]) => HTMLElement} */
export const pageHeader = (title, ...tools) => make('header', '', make('h1', 'grow', title), ...tools);
