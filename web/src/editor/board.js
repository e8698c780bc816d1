/** @import { Cell, Finding } from '../../types/editor' */
/** @import { Surface } from './board-input.js' */
/** @import { Subject } from './picture.js' */

import { WALL_SHARE } from '../draw/camera.js';
import { fill, make } from '../ui/dom.js';
import { listenToKeys, listenToPointers } from './board-input.js';
import { gridOf, originOf } from './grid.js';
import { levelsOf } from './levels.js';
import { drawLevel } from './picture.js';
import { legendOf, tileOf } from './tiles.js';

const MOST_PIXELS = 2000;

/** One level's picture, under a grid of elements that take the focus, show faults and are read aloud. */
export class Board {
  #canvas = make('canvas', { ariaHidden: 'true' });
  #grid = make('div', { id: 'cells', role: 'grid', ariaLabel: 'Board' });
  element = make('div', { id: 'board' }, make('div', 'arena', this.#canvas, this.#grid));
  /** By row. @type {HTMLElement[][]} */
  #cells = [];
  /** @type {Cell} */
  #cursor = [0, 0];
  /** @type {Subject | null} */
  #subject = null;
  #paint;
  #resizing = new ResizeObserver(() => this.#draw());

  /** @param {Pick<Surface, 'paint' | 'cancel' | 'chooseBrush'> & { imagesOf: (cell: Cell) => Cell[] }} tools */
  constructor(tools) {
    this.#paint = tools.paint;
    /** @type {Surface} */
    const surface = {
      ...tools,
      side: () => this.#cells.length,
      cursor: () => this.#cursor,
      moveCursor: (cell) => this.focus(cell),
      hover: (cell) => this.#aim(cell ? tools.imagesOf(cell) : []),
    };
    listenToPointers(this.#grid, surface);
    listenToKeys(this.#grid, surface);
    this.#grid.setAttribute('aria-describedby', 'board-keys');
    this.#resizing.observe(this.#canvas);
  }

  /** @type {(subject: Subject, findings: { faults: Finding[], warnings: Finding[] }) => void} */
  show(subject, { faults, warnings }) {
    const { file, level, measures } = subject;
    const { side, arena } = measures;
    const isNew = file !== this.#subject?.file || level !== this.#subject.level;
    this.#subject = subject;
    if (side !== this.#cells.length) this.#buildCells(side);
    this.element.style.setProperty('--share', String((side / arena.cells) * (1 - 2 * WALL_SHARE)));
    if (isNew) this.#draw();

    const [map, legend] = [levelsOf(file)[level].map ?? [], legendOf(file, level)];
    const [left, top] = originOf(map, side);
    /** @param {Finding[]} findings */
    const byCell = (findings) =>
      new Map(
        findings.flatMap(({ cells, message }) =>
          cells.map((cell) => [`${cell.level} ${cell.column - 1 + left} ${cell.row - 1 + top}`, message]),
        ),
      );
    const [faulty, doubtful] = [byCell(faults), byCell(warnings)];
    gridOf(map, side).forEach((row, y) =>
      row.forEach((symbol, x) => {
        const [cell, key] = [this.#cells[y][x], `${level} ${x} ${y}`];
        const [fault, message] = [faulty.get(key), faulty.get(key) ?? doubtful.get(key)];
        const label = `Row ${y + 1}, column ${x + 1}: ${tileOf(legend, symbol)?.text ?? 'empty'}`;
        const full = message ? `${label}. ${fault ? 'Fault' : 'Warning'}: ${message}` : label;
        if (cell.ariaLabel === full) return;
        Object.assign(cell, { ariaLabel: full, title: message ?? '' });
        cell.dataset.finding = fault ? 'fault' : message ? 'warning' : '';
      }),
    );
  }

  /** @param {Cell} cell */
  focus([x, y]) {
    this.#cells[y]?.[x]?.focus();
  }

  close() {
    this.#resizing.disconnect();
  }

  #draw() {
    const pixels = Math.min(Math.round(this.#canvas.clientWidth * devicePixelRatio), MOST_PIXELS);
    if (this.#subject && pixels) drawLevel(this.#canvas, this.#subject, pixels);
  }

  /** @param {number} side */
  #buildCells(side) {
    const indices = [...Array(side).keys()];
    this.#cells = indices.map((y) => indices.map((x) => this.#makeCell([x, y])));
    this.#cursor = [0, 0];
    this.#cells[0][0].tabIndex = 0;
    const rows = this.#cells.map((row) => make('div', { role: 'row' }, ...row));
    fill(this.#grid, rows);
  }

  /** @param {Cell} place */
  #makeCell(place) {
    const cell = make('div', { role: 'gridcell', tabIndex: -1 });
    cell.onfocus = () => {
      this.#cells[this.#cursor[1]][this.#cursor[0]].tabIndex = -1;
      this.#cursor = place;
      cell.tabIndex = 0;
    };
    // A screen reader or voice control clicks without a pointer.
    cell.onclick = ({ detail }) => detail || this.#paint([place], {}, false);
    return cell;
  }

  /**
   * Marks the cells that a press would paint, and the row and column of the first, which a finger covers.
   * @param {Cell[]} cells
   */
  #aim(cells) {
    for (const cell of this.#grid.querySelectorAll('.aimed')) cell.className = '';
    cells.forEach(([x, y], index) => (this.#cells[y][x].className += index ? ' aimed' : ' aimed pointed'));
  }
}
