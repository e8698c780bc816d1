// The court's colours. style/base.css holds the same ones for the page.

export const INK = '#1b1a24';
export const PAPER = '#f6efdf';
export const WHITE = '#fffdf7';
export const STONE = '#8d8678';
/** Keys, gates, exits: what a mode is about. No seat has it. */
export const QUEST = '#9b30c9';
/** Dark enough not to be taken for the yellow seat's. */
export const GOLD = '#96701c';

const SEAT_COLOURS = ['#f0452f', '#ffb400', '#10ac74', '#2f74ff'];
/** The seat on whose colour white text cannot be read. */
export const PALE_SEAT = 1;

/** @param {number | null | undefined} seat */
export function seatColour(seat) {
  return seat == null ? STONE : SEAT_COLOURS[seat];
}
