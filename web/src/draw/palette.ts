// The court's colours. style/base.css holds the same ones for the page.

import { type Sided, sideOf } from '../sides.js';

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

  constructor(sided: Sided) {
    this.#colours = SEAT_COLOURS.map((_, seat) => SEAT_COLOURS[sideOf(sided, seat)[0]]);
  }

  of(seat: number | null | undefined) {
    return seat == null ? STONE : this.#colours[seat];
  }
}

export function textColourOn(background: string) {
  return background === WHITE || background === PALE ? INK : WHITE;
}
