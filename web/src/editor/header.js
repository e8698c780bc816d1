/** @import { Draft } from './draft.js' */

import { icon, make } from '../ui/dom.js';
import { withValue } from './paths.js';

/** @typedef {Record<'open' | 'download' | 'tryIt' | 'share', () => void>} Commands */

/** @type {(label: string, outline: string, onclick: () => void) => HTMLButtonElement} */
const iconButton = (label, outline, onclick) =>
  make('button', { className: 'tool', ariaLabel: label, title: label, onclick }, icon(outline));

/** The mode's name, and the buttons that act on the whole draft. */
export class Header {
  #name = make('input', {
    id: 'draft-name',
    ariaLabel: 'Name',
    placeholder: 'Name',
    dir: 'auto',
    autocomplete: 'off',
  });
  #draft;
  #undo;
  #redo;

  /**
   * @param {Draft} draft
   * @param {Commands} commands
   */
  constructor(draft, { open, download, tryIt, share }) {
    this.#draft = draft;
    this.#name.oninput = () =>
      draft.setFile(withValue(draft.file ?? {}, ['name'], this.#name.value.trim() || undefined), 'name');
    this.#undo = iconButton('Undo', 'M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3', () => draft.undo());
    this.#redo = iconButton('Redo', 'M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3', () => draft.redo());
    const back = { className: 'button tool', href: './', ariaLabel: 'Front page', title: 'Front page' };
    this.title = make(
      'div',
      { id: 'draft-title' },
      make('a', back, icon('M15 5l-7 7 7 7')),
      this.#name,
      iconButton('Open', 'M3 19V5h6l2 3h10v11z', open),
      iconButton('Download', 'M12 4v11M7 11l5 5 5-5M5 20h14', download),
    );
    this.actions = make(
      'div',
      { id: 'draft-actions' },
      this.#undo,
      this.#redo,
      make('button', { id: 'try-it', onclick: tryIt }, 'Try it'),
      make('button', { id: 'share-draft', onclick: share }, 'Share'),
    );
  }

  show() {
    const { revision, file, faults, canUndo, canRedo } = this.#draft;
    const name = revision.file?.name ?? '';
    if (this.#name.value.trim() !== name) this.#name.value = name;
    this.#name.readOnly = !file;
    this.#name.ariaInvalid = String(faults.some(({ key }) => key === 'name'));
    // A disabled button would drop the focus.
    this.#undo.ariaDisabled = String(!canUndo);
    this.#redo.ariaDisabled = String(!canRedo);
  }
}

/**
 * The usual keys for undo and redo. A text field keeps its own.
 * @type {(event: KeyboardEvent, draft: Draft) => void}
 */
export function undoByKey(event, draft) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const isTyping =
    event.target instanceof Element && event.target.matches('textarea, input:not([type]), dialog *');
  if (isTyping || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) draft.redo();
  else draft.undo();
}
