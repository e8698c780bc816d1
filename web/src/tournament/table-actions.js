/** @import { Table } from '../../types/wire' */

import { make } from '../ui/dom.js';

/**
 * A button or a link on a table's card. Its id keeps the focus when the card is drawn again.
 * @param {string} label
 * @param {Table} table
 * @param {number} round
 * @param {string | (() => void)} effect An address opens in a new tab, so the tournament's page stays.
 */
export function tableAction(label, { table }, round, effect) {
  const id = `${label.toLowerCase().replace(' ', '-')}-${round}-${table}`;
  const shared = { id, ariaLabel: `${label}: round ${round}, table ${table}` };
  return typeof effect === 'string'
    ? make('a', { ...shared, href: effect, target: '_blank' }, label)
    : make('button', { ...shared, className: 'link', onclick: effect }, label);
}

/**
 * False until the table has a match that was played, and has ended.
 * @type {(table: Table, round: number) => HTMLElement | false}
 */
export const replayAction = (table, round) =>
  !!table.id &&
  !table.walkover &&
  tableAction('Replay', table, round, `?replay=${encodeURIComponent(table.id)}`);
