// The frame of the screens that are fetched on first use.

/** @import { Child } from './dom.js' */

import { messageOf } from '../api.js';
import { fill, make, showScreen } from './dom.js';

/**
 * Adds a screen to the page, and shows it. Closing removes the screen, so an answer that comes later changes
 * nothing that is seen.
 * @param {{ id: string, title: string, className: string }} screen The title is for the browser's tab and for
 *   screen readers.
 * @param {Child[]} children
 */
export function addScreen({ id, title, className }, ...children) {
  const element = make('section', { id, className, tabIndex: -1, ariaLabel: title }, ...children);
  document.querySelector('#old')?.append(element);
  const show = () => {
    document.title = `${title} · brickpong`;
    showScreen(id);
  };
  show();
  return { element, show, close: () => element.remove() };
}

/**
 * Adds a screen that scrolls, under a way back to the front page.
 * @param {{ id: string, title: string, tabs?: string[][] }} page A tab is an address and a label. The one at
 *   `?ID` is the current one.
 * @param {Child[]} children
 */
export function addPage({ id, title, tabs = [] }, ...children) {
  const links = tabs.map(([href, label]) =>
    make('a', { href, ariaCurrent: href === `?${id}` ? 'page' : null }, label),
  );
  const navigation = make('nav', { ariaLabel: 'Pages' }, make('a', { href: './' }, '‹ Back'), ...links);
  return addScreen({ id, title, className: 'page article' }, navigation, make('div', 'content', ...children));
}

/**
 * A titled part of a screen.
 * @type {(title: string, ...children: Child[]) => HTMLElement}
 */
export const panel = (title, ...children) => make('div', 'panel', make('h2', 'caption', title), ...children);

/** @type {(label: string, href: string, className?: string) => HTMLAnchorElement} */
export const linkButton = (label, href, className = '') =>
  make('a', { className: `button ${className}`, href }, label);

/**
 * Fills an element with what takes a while to make. If that fails, it gives the cause and offers another try.
 * @type {(place: HTMLElement, render: () => Promise<Child[]>) => HTMLElement}
 */
export function load(place, render) {
  fill(place, [make('p', 'none', 'Loading…')]);
  render().then(
    (children) => fill(place, children),
    (error) => {
      const retry = make('button', { onclick: () => load(place, render) }, 'Try again');
      fill(place, [make('div', 'prompt', make('p', { role: 'alert' }, messageOf(error)), retry)]);
    },
  );
  return place;
}
