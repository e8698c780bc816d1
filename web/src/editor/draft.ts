import type { Finding, ModeFile, Revision, Verdict } from '../../types/editor';

const MOST_UNDO_STEPS = 200;

/**
 * The mode being edited, as text and as JSON, with its history. The author changes one form, and `accept` brings
 * the other up to date from the server's answer. It does not touch the DOM.
 */
export class Draft {
  revision;
  /** The latest findings. They are about an earlier revision until `isChecked`. */
  faults: Finding[] = [];
  warnings: Finding[] = [];
  #past: Revision[] = [];
  #future: Revision[] = [];
  #checked: Revision | null = null;
  #gesture: unknown;
  /** What `cancel` gives back to `redo`. */
  #futureBefore: Revision[] = [];
  #listeners: ((cause: 'edit' | 'verdict') => void)[] = [];

  constructor(revision: Revision) {
    this.revision = revision;
  }

  /** Null while the text has changes that are not converted, or does not parse. */
  get file() {
    return this.revision.stale === 'file' ? null : this.revision.file;
  }

  get isChecked() {
    return this.#checked === this.revision;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  listen(listener: (cause: 'edit' | 'verdict') => void) {
    this.#listeners.push(listener);
  }

  /** @param gesture Changes in a row with the same one are undone together. */
  setFile(file: ModeFile, gesture?: unknown) {
    if (this.file && file !== this.file) this.replace({ ...this.revision, file, stale: 'source' }, gesture);
  }

  setSource(source: string, gesture?: unknown) {
    this.replace({ ...this.revision, source, stale: 'file' }, gesture);
  }

  replace(revision: Revision, gesture?: unknown) {
    if (gesture === undefined || gesture !== this.#gesture) {
      this.#past = [...this.#past.slice(1 - MOST_UNDO_STEPS), this.revision];
      [this.#futureBefore, this.#future] = [this.#future, []];
    }
    this.#moveTo(revision, gesture);
  }

  /** Takes back the changes of a gesture, if they are the latest, as if they had not been made. */
  cancel(gesture: unknown) {
    const before = gesture === this.#gesture && this.#past.pop();
    if (!before) return;
    this.#future = this.#futureBefore;
    this.#moveTo(before);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** Takes in the server's answer about a revision, unless the draft has moved on since. */
  accept(asked: Revision, { source, file = null, faults, warnings }: Verdict) {
    if (asked !== this.revision) return;
    if (asked.stale === 'file') this.revision = { ...asked, file, stale: null };
    if (asked.stale === 'source') this.revision = { ...asked, source: source ?? asked.source, stale: null };
    Object.assign(this, { faults, warnings });
    this.#checked = this.revision;
    for (const listener of this.#listeners) listener('verdict');
  }

  #step(from: Revision[], to: Revision[]) {
    const revision = from.pop();
    if (!revision) return;
    to.push(this.revision);
    this.#moveTo(revision);
  }

  #moveTo(revision: Revision, gesture?: unknown) {
    this.revision = revision;
    this.#gesture = gesture;
    for (const listener of this.#listeners) listener('edit');
  }
}
