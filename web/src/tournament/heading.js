/** @import { Summary } from './wording.js' */

import { make, setText } from '../ui/dom.js';
import { loadTitle } from '../ui/mode-label.js';
import { formatLine, stageLine, titleOf } from './wording.js';

/** A tournament's name, its format, and how far it has come. */
export class Heading {
  #format = make('p', 'caption');
  #title = make('bdi', '', 'Tournament');
  #stage = make('b', { role: 'status' });
  #progress = make('span', 'none');
  element = make(
    'div',
    'heading',
    this.#format,
    make('h1', '', this.#title),
    make('p', 'lead stage', this.#stage, this.#progress),
  );

  /** @param {Summary} summary */
  show(summary) {
    const name = () => {
      setText(this.#format, formatLine(summary));
      setText(this.#title, titleOf(summary));
    };
    name();
    loadTitle(summary.mode).then(name);
    setText(this.#stage, stageLine(summary));
  }

  /**
   * May be called on every frame.
   * @param {string} text
   */
  showProgress(text) {
    setText(this.#progress, text);
  }
}
