/** @import { Activity } from '../../types/client' */
/** @import { Child } from '../ui/dom.js' */

import { messageOf } from '../api.js';
import { fill, make, showScreen } from '../ui/dom.js';

const TABS = [
  ['?history', 'All matches'],
  ['?me', 'My matches'],
];

/**
 * Adds a screen of the records to the page, under their shared navigation, and shows it. Closing the activity
 * removes the screen, so an answer that comes later changes nothing that is seen.
 * @param {string} id
 * @param {string} title For the browser's tab and for screen readers.
 * @param {Child[]} children
 * @returns {Activity}
 */
export function showPage(id, title, ...children) {
  const tabs = TABS.map(([href, label]) =>
    make('a', { href, ariaCurrent: href === `?${id}` ? 'page' : null }, label),
  );
  const home = make('a', { href: './' }, '‹ Back');
  const navigation = make('nav', { ariaLabel: 'Records' }, home, ...tabs);
  const screen = make('section', { id, className: 'page records', tabIndex: -1, ariaLabel: title });
  screen.append(navigation, make('div', 'content', ...children));
  document.querySelector('main')?.append(screen);
  document.title = `${title} · brickpong`;
  showScreen(id);
  return { close: () => screen.remove() };
}

/**
 * A titled part of a screen.
 * @type {(title: string, ...children: Child[]) => HTMLElement}
 */
export const panel = (title, ...children) => make('div', 'panel', make('h2', 'caption', title), ...children);

/**
 * Fills an element with what takes a while to make. If that fails, it gives the cause and offers another try.
 * @type {(place: HTMLElement, render: () => Promise<Child[]>) => Promise<void>}
 */
export async function load(place, render) {
  fill(place, [make('p', 'none', 'Loading…')]);
  try {
    fill(place, await render());
  } catch (error) {
    const retry = make('button', { onclick: () => load(place, render) }, 'Try again');
    fill(place, [make('div', 'prompt', make('p', { role: 'alert' }, messageOf(error)), retry)]);
  }
}

/**
 * Goes to another route, and leaves the present one out of the browser's history.
 * @param {string} url
 */
export function redirect(url) {
  history.replaceState(null, '', url);
  dispatchEvent(new PopStateEvent('popstate'));
}
