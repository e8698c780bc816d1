/** @import { OwnEntry } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Summary } from './wording.js' */

import { nameForm } from '../contest/name-form.js';
import { counted, isolated, ordinal } from '../format.js';
import { fill, make, setVisible, speak } from '../ui/dom.js';
import { ownStatus } from './own-status.js';
import { isOpen } from './wording.js';

/** The part of a tournament's page that is about the reader: the way in, or what they should do now. */
export class OwnCard {
  element = make('div', { id: 'own-card', className: 'card dark', tabIndex: -1, hidden: true });
  #commands;
  /** What it says. It is drawn again only when that changes, so that news does not disturb typing. */
  #shown = '';

  /** @param {{ enter(): void, withdraw(): void }} commands */
  constructor(commands) {
    this.#commands = commands;
  }

  /** @type {(summary: Summary, you: OwnEntry) => void} */
  showStatus(summary, you) {
    const [title, advice] = ownStatus(summary, you);
    const { name, rank, points, status } = you.standing;
    const isOn = summary.phase !== 'finished';
    const ranked = summary.phase === 'running' && summary.format === 'swiss';
    const standing = ranked ? ` · ${ordinal(rank)} of ${summary.entrants} · ${counted(points, 'point')}` : '';
    const caption = isolated(name) + standing;
    const { enter, withdraw } = this.#commands;
    const changed = this.#draw([caption, title, advice], () => [
      make('p', 'none', caption),
      make('h2', '', title),
      make('p', '', advice),
      isOn && status === 'withdrawn' && make('button', { className: 'primary', onclick: enter }, 'Come back'),
      isOn &&
        status === 'active' &&
        make('div', '', make('button', { id: 'withdraw', className: 'link', onclick: withdraw }, 'Withdraw')),
    ]);
    if (changed) speak(title);
  }

  /**
   * For someone who has not entered.
   * @param {Summary} summary
   * @param {string} refusal Why they were not let in. Empty if they have not tried.
   */
  showWayIn(summary, refusal) {
    const open = isOpen(summary);
    const late =
      summary.phase === 'running'
        ? 'It has begun, but you can play from the next round.'
        : 'You need no account, only a name.';
    this.#draw([String(open), late, refusal], () => [
      make('h2', '', open ? 'Enter this tournament' : 'Entries have closed'),
      make('p', refusal ? { role: 'alert' } : '', refusal || (open ? late : 'You can follow it here.')),
      open && nameForm('Enter', this.#commands.enter),
    ]);
    setVisible(this.element, summary.phase !== 'finished');
  }

  /** @type {(words: string[], render: () => Child[]) => boolean} */
  #draw(words, render) {
    setVisible(this.element, true);
    if (this.#shown === words.join('\n')) return false;
    this.#shown = words.join('\n');
    const hadFocus = this.element.contains(document.activeElement);
    fill(this.element, render());
    if (hadFocus && !this.element.contains(document.activeElement)) this.element.focus();
    return true;
  }
}
