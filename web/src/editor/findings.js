/** @import { Finding } from '../../types/editor' */
/** @import { Draft } from './draft.js' */

import { messageOf } from '../api.js';
import { counted } from '../format.js';
import { fill, make, setText } from '../ui/dom.js';
import { codeText } from './code-text.js';
import { unpaintedLevels } from './places.js';

const FLASH = { backgroundColor: ['#f0452f99', 'transparent'] };
const FLASH_MS = 900;

/** Says whether the draft can be played, and lists its faults and warnings. Each leads to its place. */
export class FindingList {
  #status = make('b', { id: 'verdict-line', role: 'status' });
  #trouble = make('p', { role: 'alert' });
  #list = make('ul', '');
  element = make('div', { id: 'findings' }, this.#status, this.#trouble, this.#list);
  /** The first finding, or else the verdict, for a screen where the list is far from the board. */
  summary = make('p', { id: 'first-finding' });
  #shown = '';
  /** The revision whose faults have stopped a command. @type {Draft['revision'] | null} */
  #refused = null;
  #reveal;

  /** @param {(finding: Finding) => void} reveal */
  constructor(reveal) {
    this.#reveal = reveal;
  }

  /**
   * Goes to the first fault, and has the next `show` say that it stands in the way.
   * @param {Draft} draft
   */
  leadToFault({ faults, revision }) {
    this.#refused = revision;
    this.#reveal(faults[0]);
    for (const part of [this.element, this.summary]) part.animate(FLASH, FLASH_MS);
  }

  /**
   * @param {Draft} draft
   * @param {{ failure: unknown, isSaved: boolean, isBlank: boolean }} state A blank board's faults go unlisted.
   */
  show(draft, { failure, isSaved, isBlank }) {
    const { faults, file, revision, isChecked } = draft;
    const troubles = [
      failure && `Not checked, and trying again. ${messageOf(failure)}`,
      !isSaved && 'This browser cannot keep the draft. Download it, or delete older drafts under Open.',
    ];
    setText(this.#trouble, troubles.filter(Boolean).join(' '));
    this.element.dataset.checked = String(isChecked);
    // What was found stays until the next answer, so that nothing flickers or is read out twice.
    if (!isChecked) return;
    const warnings = [...unpaintedLevels(file ?? {}), ...draft.warnings];
    const ready = warnings.length ? `Playable, with ${counted(warnings.length, 'warning')}` : 'Ready to play';
    const count = counted(faults.length, 'fault');
    const mend = revision === this.#refused ? `Mend this first (${count})` : `${count} to mend`;
    this.element.dataset.state = this.summary.dataset.state = isBlank
      ? 'blank'
      : faults.length
        ? 'fault'
        : warnings.length
          ? 'warning'
          : 'ready';
    const verdict = isBlank ? 'Paint some bricks to begin' : faults.length ? mend : ready;
    setText(this.#status, verdict);
    const listed = isBlank ? [] : [...faults, ...warnings];
    const reason = listed.length ? [': ', ...codeText(listed[0].message)] : [];
    fill(this.summary, [make('span', '', make('b', '', verdict), ...reason)]);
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
