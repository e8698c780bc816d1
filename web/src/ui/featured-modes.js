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
      make('a', { href: `?mode=${name}`, title: description }, make('bdi', '', title ?? name)),
    );
  fill(byId('featured-modes'), links);
  setVisible(byId('featured'), links.length);
}
