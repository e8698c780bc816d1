/** @import { Draft } from './draft.js' */

import { fill, make, setVisible } from '../ui/dom.js';

/** Typing after a pause this long is another step to undo. */
const PAUSE_MS = 1500;

/** The draft's text, with the lines that have faults marked. */
export class SourcePane {
  #text = make('textarea', { id: 'source', ariaLabel: 'The mode as TOML', wrap: 'off', spellcheck: false });
  #numbers = make('div', { id: 'line-numbers', ariaHidden: 'true' });
  #waiting = make('small', '', 'Waiting for the server to write your latest change…');
  element = make('div', '', make('div', { id: 'source-frame' }, this.#numbers, this.#text), this.#waiting);
  #draft;

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    this.#text.autocapitalize = 'off';
    this.#text.setAttribute('autocorrect', 'off');
    let [burst, typedAt] = [{}, 0];
    this.#text.oninput = ({ timeStamp }) => {
      if (timeStamp - typedAt > PAUSE_MS) burst = {};
      typedAt = timeStamp;
      draft.setSource(this.#text.value, burst);
    };
  }

  show() {
    const { revision, faults, warnings } = this.#draft;
    if (this.#text.value !== revision.source) this.#text.value = revision.source;
    // Typing into text that lacks the latest change would lose that change.
    this.#text.readOnly = revision.stale === 'source';
    setVisible(this.#waiting, this.#text.readOnly);
    this.#text.rows = this.#text.value.split('\n').length + 1;
    const numbers = Array.from({ length: this.#text.rows - 1 }, (_, index) => {
      const [fault, warning] = [faults, warnings].map((list) => list.find(({ line }) => line === index + 1));
      const className = fault ? 'fault' : warning ? 'warning' : '';
      return make('div', { className, title: (fault ?? warning)?.message ?? '' }, String(index + 1));
    });
    fill(this.#numbers, numbers);
  }

  /** @param {number} line From 1. */
  reveal(line) {
    const lines = this.#text.value.split('\n');
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    this.#text.focus({ preventScroll: true });
    this.#text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.#numbers.children[line - 1]?.scrollIntoView({ block: 'center' });
  }
}
