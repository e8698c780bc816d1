/** @import { Table } from '../../types/wire' */

import { make, setVisible } from '../ui/dom.js';
import { LiveTable } from './live-table.js';
import { tableAction } from './table-actions.js';

/** Shows a table's match within a page, so that its reader misses nothing else. It closes when the match ends. */
export class WatchCard {
  #live = new LiveTable();
  #stop = make('button', { onclick: () => this.close() }, 'Stop watching');
  element = make(
    'div',
    { id: 'watching', className: 'card dark', hidden: true },
    this.#live.element,
    this.#stop,
  );

  /**
   * The button that opens it. False for a table that is not being played.
   * @type {(table: Table, round: number) => HTMLElement | false}
   */
  action(table, round) {
    return !!table.room && tableAction('Watch', table, round, () => this.#open(table));
  }

  /** @param {number} now */
  frame(now) {
    if (!this.#live.room) return;
    this.#live.frame(now, '');
    if (this.#live.isOver && this.#live.isStale(now)) this.close();
  }

  close() {
    this.#live.watch(null);
    setVisible(this.element, false);
  }

  /** @param {Table} table */
  #open(table) {
    this.#live.watchTable(table);
    setVisible(this.element, true);
    this.#stop.focus({ preventScroll: true });
    this.element.scrollIntoView({ block: 'nearest' });
  }
}
