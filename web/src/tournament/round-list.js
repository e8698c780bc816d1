/** @import { Drawing } from './table-card.js' */

import { counted } from '../format.js';
import { make } from '../ui/dom.js';
import { byeCard, tableCard } from './table-card.js';
import { roundName } from './wording.js';

/**
 * The cards of one round.
 * @type {(drawing: Drawing, round: number) => HTMLElement}
 */
export function roundCards(drawing, round) {
  const { matches, byes } = drawing.tournament.rounds[round - 1];
  const cards = matches.map((table) => tableCard(drawing, table, round));
  return make('div', 'table-cards', ...cards, byes.length > 0 && byeCard(drawing, byes));
}

/** Rounds that fold, the newest first. One that the reader has opened or closed stays so when the list is drawn again. */
export class RoundList {
  /** @type {Map<number, boolean>} */
  #chosen = new Map();

  /**
   * @param {Drawing} drawing
   * @param {number} count How many rounds to list, from the first.
   * @param {(round: number) => boolean} startsOpen
   */
  draw(drawing, count, startsOpen) {
    const rounds = Array.from({ length: count }, (_, index) => count - index);
    return make(
      'div',
      'rounds',
      ...rounds.map((round) => this.#fold(drawing, round, this.#chosen.get(round) ?? startsOpen(round))),
    );
  }

  /** @type {(drawing: Drawing, round: number, open: boolean) => HTMLElement} */
  #fold(drawing, round, open) {
    const { tournament } = drawing;
    const size = make('small', '', counted(tournament.rounds[round - 1].matches.length, 'match', 'matches'));
    const summary = make(
      'summary',
      { id: `round-${round}` },
      make('b', '', roundName(tournament, round)),
      ' ',
      size,
    );
    // A large tournament has thousands of cards, so those of a closed round are not made.
    const fold = make('details', { open }, summary, open && roundCards(drawing, round));
    summary.onclick = () => {
      this.#chosen.set(round, !fold.open);
      if (fold.children.length === 1) fold.append(roundCards(drawing, round));
    };
    return fold;
  }
}
