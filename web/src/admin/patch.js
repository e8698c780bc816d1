/** @import { Child } from '../ui/dom.js' */

/**
 * Gives an element these children, and replaces only those that differ from what it has. So a refresh keeps the
 * focus, a selection and a click in progress. A child that is kept also keeps its old handlers.
 * @type {(element: Element, children: Child[]) => void}
 */
export function patch(element, children) {
  const nodes = children.flatMap((child) =>
    child ? [typeof child === 'string' ? new Text(child) : child] : [],
  );
  nodes.forEach((node, index) => {
    const old = element.childNodes[index];
    if (!old) return element.append(node);
    if (old.isEqualNode(node)) return;
    const hadFocus = old === document.activeElement;
    old.replaceWith(node);
    if (hadFocus && node instanceof HTMLElement) node.focus({ preventScroll: true });
  });
  while (element.childNodes.length > nodes.length) element.lastChild?.remove();
}
