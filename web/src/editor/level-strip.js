/** @import { Subject } from './picture.js' */

import { fill, icon, make } from '../ui/dom.js';
import { levelName, levelsOf } from './levels.js';
import { levelPicture } from './picture.js';

const PICTURE_PIXELS = 180;

/** A small picture of each level, to choose the one that is shown, and a button that adds one. */
export class LevelStrip {
  element = make('div', { id: 'levels', role: 'group', ariaLabel: 'Levels' });
  /** By all that they show, as JSON. @type {Map<string, HTMLCanvasElement>} */
  #pictures = new Map();
  #shown = '';
  #choose;
  #add;

  /**
   * @param {(level: number) => void} choose
   * @param {() => void} add
   */
  constructor(choose, add) {
    this.#choose = choose;
    const properties = { id: 'add-level', ariaLabel: 'Add a level', title: 'Add a level', onclick: add };
    this.#add = make('button', properties, icon('M12 5v14M5 12h14'));
  }

  /** @type {(subject: Subject, faulty: number[], mostLevels: number) => void} */
  show({ file, level: current, measures }, faulty, mostLevels) {
    const looks = levelsOf(file).map((level, index) =>
      JSON.stringify([index, level, file.legend, file.sides, measures]),
    );
    const shown = JSON.stringify([looks, current, faulty]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const picture = (/** @type {number} */ level) => levelPicture({ file, level, measures }, PICTURE_PIXELS);
    this.#pictures = new Map(looks.map((look, level) => [look, this.#pictures.get(look) ?? picture(level)]));
    const buttons = looks.map((look, level) => {
      const [title, isFaulty] = [levelName(file, level), faulty.includes(level)];
      const ariaLabel = `Level ${level + 1}: ${title}${isFaulty ? ', has a fault' : ''}`;
      const properties = { id: `level-${level}`, title, ariaLabel, ariaPressed: String(level === current) };
      return make(
        'button',
        { ...properties, onclick: () => this.#choose(level) },
        this.#pictures.get(look),
        make('b', isFaulty ? 'fault' : '', `${level + 1}${isFaulty ? '!' : ''}`),
      );
    });
    fill(this.element, [...buttons, looks.length < mostLevels && this.#add]);
  }
}
