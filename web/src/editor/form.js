/** @import { Finding, ModeFile, Path, Schema } from '../../types/editor' */
/** @import { Draft } from './draft.js' */

import { fill, make, setText } from '../ui/dom.js';
import { fieldsOf } from './fields.js';
import { isWithin, keyOf, valueAt, withValue } from './paths.js';

/** The fields for one table of a draft, each with the faults that are about it. */
export class Form {
  element = make('div', 'form');
  #draft;
  #schema;
  /** @type {Path} */
  #path = [];
  /** The values that the fields hold, as JSON. */
  #shown = '';
  #isTyping = false;

  /**
   * @param {Draft} draft
   * @param {Schema} schema The table's.
   * @param {string[]} elsewhere Its keys that the editor sets in some other way.
   */
  constructor(draft, schema, elsewhere) {
    this.#draft = draft;
    const properties = Object.entries(schema.properties ?? {}).filter(([key]) => !elsewhere.includes(key));
    this.#schema = { ...schema, properties: Object.fromEntries(properties) };
  }

  /** @type {(file: ModeFile, path: Path) => void} */
  show(file, path) {
    const values = Object.keys(this.#schema.properties ?? {}).map((key) => valueAt(file, [...path, key]));
    const shown = JSON.stringify([path, values]);
    this.#path = path;
    if (shown !== this.#shown && !this.#isTyping) this.#build();
    this.#shown = shown;
    this.#showFindings();
  }

  /**
   * Unfolds the field for a fault's key, and gives it the focus.
   * @param {string} key
   */
  reveal(key) {
    const field = this.fieldFor(key);
    for (const fold of this.element.querySelectorAll('details')) fold.open ||= fold.contains(field);
    /** @type {HTMLElement | null | undefined} */ (field?.querySelector('summary, input, select'))?.focus();
  }

  /**
   * The innermost field that a key lies in.
   * @param {string} key
   */
  fieldFor(key) {
    return (
      this.#fields()
        .reverse()
        .find((field) => isWithin(key, field.dataset.key ?? '')) ?? null
    );
  }

  #fields() {
    return /** @type {HTMLElement[]} */ ([...this.element.querySelectorAll('[data-key]')]);
  }

  #build() {
    const draft = this.#draft;
    const open = this.#fields().flatMap((field) => (field.hasAttribute('open') ? field.dataset.key : []));
    const fields = fieldsOf(this.#schema, this.#path, {
      get: (path) => valueAt(draft.revision.file, path),
      set: (path, value) => {
        // An emptied item of a list keeps its place.
        const kept = typeof path.at(-1) === 'number' ? (value ?? '') : value;
        this.#isTyping = true;
        draft.setFile(withValue(draft.file ?? {}, path, kept), keyOf(path));
        this.#isTyping = false;
      },
      reshape: (path, value) => {
        const [file, outer] = [withValue(draft.file ?? {}, path, value), path.slice(0, -1)];
        const isEmptied = typeof path.at(-1) === 'number' && !valueAt(file, [...outer, 'length']);
        draft.setFile(isEmptied ? withValue(file, outer, undefined) : file);
        if (value !== undefined || !this.element.contains(document.activeElement)) this.reveal(keyOf(path));
      },
    });
    const focused = this.element.contains(document.activeElement) && document.activeElement?.id;
    fill(this.element, fields);
    for (const field of this.#fields()) field.toggleAttribute('open', open.includes(field.dataset.key));
    if (focused) document.getElementById(focused)?.focus();
  }

  #showFindings() {
    const { faults, warnings } = this.#draft;
    /** @type {Map<HTMLElement | null, Finding[]>} */
    const byField = new Map();
    for (const finding of [...faults, ...warnings]) {
      const field = this.fieldFor(finding.key);
      byField.set(field, [...(byField.get(field) ?? []), finding]);
    }
    for (const field of this.#fields()) {
      const own = byField.get(field) ?? [];
      const [notes, isFaulty] = [field.querySelector(':scope > .notes'), faults.includes(own[0])];
      field.dataset.finding = isFaulty ? 'fault' : own.length ? 'warning' : '';
      if (notes) setText(notes, own.map(({ message }) => message).join('\n'));
      if (field.matches('.field'))
        field.querySelector('input, select')?.setAttribute('aria-invalid', String(isFaulty));
    }
  }
}
