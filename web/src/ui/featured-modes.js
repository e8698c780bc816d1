/** @import { ModeListing } from '../../types/wire' */

import { byId, fill, make, setVisible } from './dom.js';

/**
 * Lists on the front page the shared modes that the operator has picked.
 * @param {ModeListing[]} modes All that are on offer.
 */
export function showFeaturedModes(modes) {
  const links = modes
    .filter(({ shared }) => shared)
    .map(({ name, title, description }) =>
      make(
        'a',
        { id: `featured-${name}`, href: `?mode=${name}`, title: description },
        make('bdi', '', title ?? name),
      ),
    );
  const list = byId('featured-modes');
  // A link that is replaced under a finger loses the press.
  const isSame =
    links.length === list.children.length && links.every((link, at) => link.isEqualNode(list.children[at]));
  if (!isSame) fill(list, links);
  setVisible(byId('featured'), links.length);
}
