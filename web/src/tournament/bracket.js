/** @import { Column, Slot } from './rounds.js' */
/** @import { Drawing } from './table-card.js' */

import { make } from '../ui/dom.js';
import { byeCard, tableCard } from './table-card.js';
import { roundName } from './wording.js';

/**
 * Some rounds of a knockout, side by side where there is room.
 * @type {(drawing: Drawing, columns: Column[]) => HTMLElement}
 */
export function bracket(drawing, columns) {
  const drawn = columns.map(({ round, slots, branches }, index) =>
    make(
      'div',
      branches && index < columns.length - 1 ? 'branches' : '',
      make('h3', 'caption', roundName(drawing.tournament, round)),
      make('ol', '', ...slots.map((slot) => make('li', '', slotCard(drawing, slot, round)))),
    ),
  );
  return make('div', 'bracket', make('div', '', ...drawn));
}

/** @type {(drawing: Drawing, slot: Slot, round: number) => HTMLElement} */
function slotCard(drawing, slot, round) {
  if (!slot) return make('div', 'table-card undecided', make('small', '', 'To be decided'));
  return 'bye' in slot ? byeCard(drawing, [slot.bye]) : tableCard(drawing, slot, round);
}
