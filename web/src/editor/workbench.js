/** @import { Cell, Finding, Schema } from '../../types/editor' */
/** @import { Draft } from './draft.js' */
/** @import { Subject } from './picture.js' */

import { fill, make, setVisible } from '../ui/dom.js';
import { Board } from './board.js';
import { EMPTY, fits, gridOf, imagesOf, mapOf, measure, originOf } from './grid.js';
import { LevelStrip } from './level-strip.js';
import { addLevel, asCampaign, isUnpainted, levelsOf } from './levels.js';
import { paint } from './painting.js';
import { withValue } from './paths.js';
import { levelOfFinding } from './places.js';
import { Toolbox } from './toolbox.js';

const KEYS_HELP =
  'Arrows move, and with Shift draw. Space paints, and Delete or a right click erases. 1 to 9, W, K, G, X, J and O paint with that brush.';

/** The board, its tools and the choice of level. It turns strokes into changes of the draft. */
export class Workbench {
  level = 0;
  #draft;
  #schema;
  #onChoice;
  #toolbox = new Toolbox();
  #board = new Board({
    paint: (cells, stroke, erase) => this.#paint(cells, stroke, erase),
    cancel: (stroke) => this.#draft.cancel(stroke),
    chooseBrush: (key) => this.#toolbox.choose(key),
    imagesOf: (cell) => imagesOf(cell, this.subject.measures.side, this.#toolbox.symmetry),
  });
  #strip = new LevelStrip(
    (level) => this.choose(level),
    () => this.#addLevel(),
  );
  #notice = make('div', { id: 'board-notice' });
  #noticeText = '';
  stage = make('div', { id: 'stage' }, this.#board.element, this.#notice);
  tools = make(
    'div',
    { id: 'board-tools' },
    this.#toolbox.element,
    this.#strip.element,
    make('small', { id: 'board-keys' }, KEYS_HELP),
  );

  /**
   * @param {Draft} draft
   * @param {Schema} schema
   * @param {() => void} onChoice Called when another level is to be shown.
   */
  constructor(draft, schema, onChoice) {
    this.#draft = draft;
    this.#schema = schema;
    this.#onChoice = onChoice;
  }

  /** @returns {Subject} */
  get subject() {
    const file = this.#draft.revision.file ?? {};
    const level = Math.min(this.level, levelsOf(file).length - 1);
    return { file, level, measures: measure(this.#schema, file) };
  }

  /** @param {number} level */
  choose(level) {
    this.level = level;
    this.#onChoice();
  }

  show() {
    const { subject } = this;
    const mostLevels = this.#schema.properties?.levels.maxItems ?? Infinity;
    const faulty = this.#draft.faults.flatMap((fault) => levelOfFinding(fault) ?? []);
    this.#board.show(subject, this.#draft);
    this.#toolbox.show(subject.file, subject.level, mostLevels);
    this.#strip.show(subject, levelsOf(subject.file).length > 1 ? faulty : [], mostLevels);
    this.#showNotice(subject);
  }

  /** @param {Finding['cells'][number]} cell */
  reveal({ level, row, column }) {
    this.choose(level);
    const { file, level: shown, measures } = this.subject;
    const [left, top] = originOf(levelsOf(file)[shown].map ?? [], measures.side);
    this.#board.focus([left + column - 1, top + row - 1]);
  }

  close() {
    this.#board.close();
  }

  /** @type {(cells: Cell[], stroke: object, erase: boolean) => void} */
  #paint(cells, stroke, erase) {
    const { file, level, measures } = this.subject;
    const { side } = measures;
    if (!fits(levelsOf(file)[level].map ?? [], side)) return;
    const brush = erase ? { symbol: EMPTY } : this.#toolbox.brush;
    const before = 'to' in brush && brush.to === levelsOf(file).length ? addLevel(file, side) : file;
    const images = cells.flatMap((cell) => imagesOf(cell, side, this.#toolbox.symmetry));
    this.#draft.setFile(paint(before, { level, side }, images, brush), stroke);
  }

  #addLevel() {
    const { file, measures } = this.subject;
    this.#draft.setFile(asCampaign(addLevel(file, measures.side)));
    this.choose(levelsOf(file).length);
  }

  /** @param {Subject} subject */
  #showNotice({ file, level, measures: { side } }) {
    const { map } = levelsOf(file)[level];
    const [isUnread, isTooLarge] = [!this.#draft.file, !!map && !fits(map, side)];
    let text = '';
    if (isUnread)
      text = this.#draft.revision.stale
        ? 'Waiting for the server to read the TOML…'
        : 'The TOML cannot be read. Mend it, or undo.';
    else if (isTooLarge) text = `This arena has room for ${side} by ${side} cells, and the map is larger.`;
    else if (!map) text = 'This board is new for each match. Paint to draw your own.';
    else if (isUnpainted({ map })) text = 'Drag to paint';
    setVisible(this.#notice, text);
    if (text === this.#noticeText) return;
    this.#noticeText = text;
    const crop = isTooLarge && make('button', { onclick: () => this.#crop() }, 'Crop it');
    fill(this.#notice, [make('p', '', text), crop]);
  }

  #crop() {
    const { file, level, measures } = this.subject;
    const map = mapOf(gridOf(levelsOf(file)[level].map ?? [], measures.side));
    this.#draft.setFile(withValue(file, ['levels', level, 'map'], map));
  }
}
