/** @import { ModeFile, Schema } from '../../types/editor' */
/** @import { Draft } from './draft.js' */

import { make, setText } from '../ui/dom.js';
import { Form } from './form.js';
import { isSameName, levelName, levelsOf, moveLevel, removeLevel, renameLevel } from './levels.js';

/** The name, place and legend of the level that is shown. */
export class LevelPane {
  #level = 0;
  #name = make('input', { id: 'level-name', dir: 'auto', autocomplete: 'off' });
  #refusal = make('p', { className: 'notes', role: 'alert' });
  #earlier = make('button', '', 'Move earlier');
  #later = make('button', '', 'Move later');
  #remove = make('button', '', 'Remove level');

  /**
   * @param {Draft} draft
   * @param {Schema} schema A level's.
   * @param {(level: number) => void} choose
   */
  constructor(draft, schema, choose) {
    /** @type {(change: (file: ModeFile) => ModeFile, step?: number) => void} */
    const edit = (change, step = 0) => {
      const level = this.#level + step;
      if (draft.file) draft.setFile(change(draft.file));
      choose(level);
    };
    const move = (/** @type {number} */ step) =>
      edit((file) => moveLevel(file, this.#level, this.#level + step), step);
    this.#earlier.onclick = () => move(-1);
    this.#later.onclick = () => move(1);
    this.#remove.onclick = () => edit((file) => removeLevel(file, this.#level));
    this.#name.onchange = () => edit((file) => this.#renamed(file));
    this.#name.maxLength = schema.properties?.name.maxLength ?? 0;
    this.form = new Form(draft, schema, ['name', 'map']);
    const label = make('label', { htmlFor: this.#name.id }, 'Level name');
    this.element = make(
      'div',
      'stack',
      make('div', 'form', make('div', 'field', label, this.#name, this.#refusal)),
      make('div', 'row wrap', this.#earlier, this.#later, this.#remove),
      this.form.element,
    );
  }

  /** @type {(file: ModeFile, level: number) => void} */
  show(file, level) {
    const [count, name] = [levelsOf(file).length, levelName(file, level)];
    if (level !== this.#level || name !== this.#name.defaultValue) {
      this.#name.value = this.#name.defaultValue = name;
      setText(this.#refusal, '');
    }
    this.#level = level;
    this.#earlier.disabled = level === 0;
    this.#later.disabled = level === count - 1;
    this.#remove.disabled = count === 1;
    this.form.show(file, ['levels', level]);
  }

  /**
   * Two levels of one name would have their exits and targets mixed up for good, so that is refused here.
   * @param {ModeFile} file
   */
  #renamed(file) {
    const name = this.#name.value.trim();
    const isTaken = levelsOf(file).some(
      (_, each) => each !== this.#level && isSameName(levelName(file, each), name),
    );
    setText(this.#refusal, isTaken ? 'Another level has that name.' : name ? '' : 'A level needs a name.');
    return isTaken || !name ? file : renameLevel(file, this.#level, name);
  }
}
