/** @import { Sided } from '../sides.js' */

import { Palette } from '../draw/palette.js';

/**
 * Gives the seats within an element the colours that they have on this mode's court.
 * @type {(element: HTMLElement, sided: Sided) => void}
 */
export function colourSides(element, sided) {
  const palette = new Palette(sided);
  for (let seat = 0; seat < 4; seat++) element.style.setProperty(`--colour-${seat}`, palette.of(seat));
}
