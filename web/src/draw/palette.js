// The court's colours. style/base.css holds the same ones for the page.

/** @import { Sided } from '../sides.js' */

import { sideOf } from '../sides.js';

export const INK = '#1b1a24';
export const PAPER = '#f6efdf';
export const WHITE = '#fffdf7';
export const STONE = '#8d8678';
/** Keys, gates, exits: what a mode is about. No seat has it. */
export const QUEST = '#9b30c9';
/** Dark enough not to be taken for the yellow seat's. */
export const GOLD = '#96701c';

const SEAT_COLOURS = ['#f0452f', '#ffb400', '#10ac74', '#2f74ff'];
/** White text cannot be read on this one. */
const PALE = SEAT_COLOURS[1];

/** The seats' colours in one mode. Allies share that of their side's first seat, and keep their own shapes. */
export class Palette {
  #colours;

  /** @param {Sided} sided */
  constructor(sided) {
    this.#colours = SEAT_COLOURS.map((_, seat) => SEAT_COLOURS[sideOf(sided, seat)[0]]);
  }

  /** @param {number | null | undefined} seat */
  of(seat) {
    return seat == null ? STONE : this.#colours[seat];
  }
}

/** @param {string} background */
export function textColourOn(background) {
  return background === WHITE || background === PALE ? INK : WHITE;
}
