/** @import { Child } from '../ui/dom.js' */

/**
 * Gives an element these children, and replaces only those that differ from what it has. So a refresh keeps the
 * focus, a selection and a click in progress. A child that is kept takes the new one's `onclick`.
 * @type {(element: Element, children: Child[]) => void}
 */
export function patch(element, children) {
  const nodes = children.flatMap((child) =>
    child ? [typeof child === 'string' ? new Text(child) : child] : [],
  );
  nodes.forEach((node, index) => {
    const old = element.childNodes[index];
    if (!old) return element.append(node);
    if (old.isEqualNode(node)) {
      if (old instanceof HTMLElement && node instanceof HTMLElement) old.onclick = node.onclick;
      return;
    }
    const hadFocus = old === document.activeElement;
    old.replaceWith(node);
    if (hadFocus && node instanceof HTMLElement) node.focus({ preventScroll: true });
  });
  while (element.childNodes.length > nodes.length) element.lastChild?.remove();
}
