/** @import { Child } from '../ui/dom.js' */

import { make, setText, setVisible } from '../ui/dom.js';
import { patch } from './patch.js';
import { rowOrder } from './row-order.js';

/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: Item) => Child | Child[]} cell
 * @property {number} [share] Of the table's width, against 1 for the other columns.
 * @property {'heading' | 'long' | 'buttons'} [kind] On a phone each of these has a line of its own.
 */

/** A touch screen cannot say where a finger is about to land. */
const isTouchScreen = matchMedia('(hover: none)');

/**
 * A table that is refreshed in place. While the pointer or the focus is in it, its rows stay where they are, and
 * `updateButton` offers the new order.
 * @template Item
 */
export class Table {
  #body = make('tbody', '');
  #none = make('p', 'none', 'Loading…');
  element = make('div', { className: 'table', tabIndex: -1 });
  updateButton = make('button', { className: 'update', onclick: () => this.#arrange(false) }, 'Show changes');
  #columns;
  #keyOf;
  /** In the order shown. @type {Map<string, HTMLTableRowElement>} */
  #rows = new Map();
  /** @type {Map<string, Item>} */
  #items = new Map();

  /**
   * @param {string} label
   * @param {Column<Item>[]} columns
   * @param {(item: Item) => string | number} keyOf
   */
  constructor(label, columns, keyOf) {
    this.#columns = columns;
    this.#keyOf = keyOf;
    const total = columns.reduce((sum, { share = 1 }) => sum + share, 0);
    const headings = columns.map(({ title, share = 1, kind }) => {
      const heading = make(
        'th',
        { scope: 'col' },
        make('span', kind === 'buttons' ? 'unseen' : 'caption', title),
      );
      heading.style.width = `${(100 * share) / total}%`;
      return heading;
    });
    const head = make('thead', '', make('tr', '', ...headings));
    this.element.append(make('table', { ariaLabel: label }, head, this.#body), this.#none);
  }

  /**
   * @param {Item[]} items
   * @param {boolean} asked The operator expects a change, so rows may move.
   * @param {string} empty What to say if there are none.
   */
  show(items, asked, empty) {
    this.#items = new Map(items.map((item) => [String(this.#keyOf(item)), item]));
    setText(this.#none, empty);
    const isInUse = isTouchScreen.matches || this.#body.matches(':hover, :has(:focus-visible)');
    // A dialog gives the focus back to the button that opened it.
    this.#arrange(!asked && (isInUse || !!document.querySelector('dialog[open]')));
  }

  /** @param {boolean} held */
  #arrange(held) {
    const hadFocus = this.#body.matches(':focus-within');
    const order = rowOrder([...this.#rows.keys()], [...this.#items.keys()], held);
    let { isBehind } = order;
    const earlier = this.#rows;
    for (const [key, row] of earlier) if (!order.keys.includes(key)) row.remove();
    this.#rows = new Map(order.keys.map((key) => [key, earlier.get(key) ?? this.#newRow()]));
    [...this.#rows].forEach(([key, row], index) => {
      if (this.#body.rows[index] !== row) this.#body.insertBefore(row, this.#body.rows[index] ?? null);
      const item = this.#items.get(key);
      row.classList.toggle('gone', !item);
      if (item && !this.#update(row, item, held && earlier.has(key))) isBehind = true;
    });
    setVisible(this.#none, !this.#rows.size);
    const losesFocus = hadFocus
      ? !this.#body.matches(':focus-within')
      : !isBehind && this.updateButton.matches(':focus');
    if (losesFocus) this.element.focus({ preventScroll: true });
    this.updateButton.classList.toggle('offered', isBehind);
  }

  /**
   * False if a cell was left as it was, because its new text would have moved the rows below.
   * @type {(row: HTMLTableRowElement, item: Item, keepsHeight: boolean) => boolean}
   */
  #update(row, item, keepsHeight) {
    const height = keepsHeight && row.offsetHeight;
    const updated = this.#columns.map((column, index) => {
      const cell = row.cells[index];
      const before = [...cell.childNodes];
      patch(cell, [column.cell(item)].flat());
      if (!keepsHeight || row.offsetHeight === height) return true;
      patch(cell, before);
      return false;
    });
    return updated.every(Boolean);
  }

  #newRow() {
    const cells = this.#columns.map(({ title, kind }) => {
      const cell = make('td', kind ?? 'plain');
      cell.dataset.title = title;
      return cell;
    });
    return make('tr', '', ...cells);
  }
}
