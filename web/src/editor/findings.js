/** @import { Finding } from '../../types/editor' */
/** @import { Draft } from './draft.js' */

import { messageOf } from '../api.js';
import { counted } from '../format.js';
import { fill, make, setText } from '../ui/dom.js';
import { codeText } from './code-text.js';

/** Says whether the draft can be played, and lists its faults and warnings. Each leads to its place. */
export class FindingList {
  #status = make('b', { id: 'verdict-line', role: 'status' });
  #trouble = make('p', { role: 'alert' });
  #list = make('ul', '');
  element = make('div', { id: 'findings' }, this.#status, this.#trouble, this.#list);
  #shown = '';
  #reveal;

  /** @param {(finding: Finding) => void} reveal */
  constructor(reveal) {
    this.#reveal = reveal;
  }

  /**
   * @param {Draft} draft
   * @param {{ failure: unknown, isSaved: boolean, isBlank: boolean }} state A blank board's faults go unlisted.
   */
  show({ faults, warnings, isChecked }, { failure, isSaved, isBlank }) {
    const troubles = [
      failure && `Not checked, and trying again. ${messageOf(failure)}`,
      !isSaved && 'This browser cannot keep the draft. Download it, or delete older drafts under Open.',
    ];
    setText(this.#trouble, troubles.filter(Boolean).join(' '));
    this.element.dataset.checked = String(isChecked);
    // What was found stays until the next answer, so that nothing flickers or is read out twice.
    if (!isChecked) return;
    const ready = warnings.length ? `Playable, with ${counted(warnings.length, 'warning')}` : 'Ready to play';
    const mend = `${counted(faults.length, 'fault')} to mend`;
    this.element.dataset.state = isBlank
      ? 'blank'
      : faults.length
        ? 'fault'
        : warnings.length
          ? 'warning'
          : 'ready';
    setText(this.#status, isBlank ? 'Paint some bricks to begin' : faults.length ? mend : ready);
    const listed = isBlank ? [] : [...faults, ...warnings];
    if (JSON.stringify(listed) === this.#shown) return;
    this.#shown = JSON.stringify(listed);
    const items = listed.map((finding, index) => {
      const place = make('small', '', finding.key || `line ${finding.line}`);
      const properties = {
        className: index < faults.length ? 'fault' : 'warning',
        onclick: () => this.#reveal(finding),
      };
      return make(
        'li',
        '',
        make('button', properties, make('span', '', ...codeText(finding.message)), place),
      );
    });
    fill(this.#list, items);
  }
}
