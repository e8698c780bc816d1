// DOM construction and updates. Strings become text nodes, and are never parsed as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element that the page is known to hold.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new TypeError(`the page lacks #${id}`);
  return /** @type {T} */ (element);
}

/** @param {string} selector */
export function allOf(selector) {
  return /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string is the class.
 * @param {Child[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  if (properties)
    Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  fill(element, children);
  return element;
}

/**
 * Replaces the children. Focus passes to the new element with the same id.
 * @type {(element: Element, children: Child[]) => void}
 */
export function fill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.id;
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
  if (focused) document.getElementById(focused)?.focus();
}

/**
 * Leaves the page alone if the text is the same, so it may be called on every frame.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: HTMLElement, visible: unknown) => void} */
export function setVisible(element, visible) {
  element.toggleAttribute('hidden', !visible);
}

/**
 * A seat's shape, in its colour.
 * @param {number} seat
 */
export function seatMark(seat) {
  return make('i', `mark seat-${seat}`);
}

/**
 * A line drawing in the colour of the text.
 * @param {string} outline An SVG path in a square of 24.
 */
export function icon(outline) {
  const [svg, path] = ['svg', 'path'].map((tag) =>
    document.createElementNS('http://www.w3.org/2000/svg', tag),
  );
  svg.setAttribute('viewBox', '0 0 24 24');
  path.setAttribute('d', outline);
  svg.append(path);
  return svg;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/**
 * Shows one of the page's sections, and moves a screen reader to it.
 * @param {string} id
 */
export function showScreen(id) {
  if (document.body.dataset.screen === id && !byId(id).hidden) return;
  document.body.dataset.screen = id;
  closeDialogs();
  for (const screen of document.querySelectorAll('section')) screen.hidden = screen.id !== id;
  scrollTo(0, 0);
  const first = byId(id).querySelector('[data-first]:not([hidden])') ?? byId(id);
  /** @type {HTMLElement} */ (first).focus({ preventScroll: true });
}

export { speak, toast } from './notices.js';
