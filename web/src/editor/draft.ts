// The mode that is being edited: its history, its checks by the server, and its place in the browser's storage.

import type { Finding, ModeFile, Revision, Verdict } from '../../types/editor';
import type { Clock } from '../net/endpoint.js';
import { loadItem, saveItem } from '../storage.js';
import { isEqual } from './values.js';

const MOST_UNDO_STEPS = 200;

/**
 * The mode being edited, as text and as JSON, with its history. The author changes one form, and `accept` brings
 * the other up to date from the server's answer.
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

/** How long the author must pause before a check, and before one that simulates. */
const PAUSE_MS = { check: 300, simulate: 2000 };
const RETRY_MS = 3000;

/**
 * Has the server check a draft whenever its author pauses, with one request at a time. After a failure it tries
 * again, and the draft stays as it is.
 */
export class Checker {
  /** Why the latest request failed. */
  failure: unknown = null;
  #draft;
  #ask;
  #clock;
  #onFailure;
  #timer = 0;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();
  #simulated: Revision | null = null;

  constructor(
    draft: Draft,
    ask: (revision: Revision, simulate: boolean) => Promise<Verdict>,
    clock: Pick<Clock, 'setTimeout' | 'clearTimeout'>,
    onFailure: () => void,
  ) {
    this.#draft = draft;
    this.#ask = ask;
    this.#clock = clock;
    this.#onFailure = onFailure;
    draft.listen((cause) => {
      if (cause !== 'edit') return;
      this.#simulated = null;
      this.#schedule(PAUSE_MS.check);
    });
    this.#schedule(0);
  }

  /** Resolves once the draft as it then stands is checked, and both its forms are up to date. */
  async settle() {
    while (!this.#draft.isChecked) await this.#enqueue(false);
  }

  close() {
    this.#closed = true;
    this.#clock.clearTimeout(this.#timer);
  }

  #schedule(ms: number, simulate: boolean = false) {
    this.#clock.clearTimeout(this.#timer);
    // `failure` holds the error.
    if (!this.#closed)
      this.#timer = this.#clock.setTimeout(() => this.#enqueue(simulate).catch(() => {}), ms);
  }

  #enqueue(simulate: boolean) {
    const done = this.#queue.then(() => this.#check(simulate));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #check(mayTakeLong: boolean) {
    const draft = this.#draft;
    const { revision, isChecked } = draft;
    const simulate = mayTakeLong && isChecked;
    if (isChecked && !simulate) return this.#scheduleSimulation();
    try {
      const verdict = await this.#ask(revision, simulate);
      this.failure = null;
      if (simulate) this.#simulated = revision;
      draft.accept(revision, verdict);
      this.#scheduleSimulation();
    } catch (error) {
      this.failure = error;
      this.#onFailure();
      this.#schedule(RETRY_MS, simulate);
      throw error;
    }
  }

  #scheduleSimulation() {
    const { isChecked, faults, revision } = this.#draft;
    if (isChecked && !faults.length && this.#simulated !== revision) this.#schedule(PAUSE_MS.simulate, true);
  }
}

export type SavedDraft = { id: string; savedAt: number; revision: Revision };

/** The name holds the format's version. */
const ITEM = 'drafts.1';
export const MOST_DRAFTS = 50;

export const draftAddress = (id: string) => `?draft=${encodeURIComponent(id)}`;

export const newDraftId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

/** The latest first. */
export function savedDrafts(): SavedDraft[] {
  try {
    const drafts: SavedDraft[] = JSON.parse(loadItem(ITEM) ?? '[]');
    return drafts.filter((draft) => typeof draft?.revision?.source === 'string');
  } catch {
    return [];
  }
}

/** False if the browser stores nothing, or there is no room. No other draft is dropped to make some. */
export function saveDraft(id: string, revision: Revision): boolean {
  const others = savedDrafts().filter((draft) => draft.id !== id);
  if (others.length >= MOST_DRAFTS) return false;
  const text = JSON.stringify([{ id, savedAt: Date.now(), revision }, ...others]);
  saveItem(ITEM, text);
  return loadItem(ITEM) === text;
}

export function deleteDraft(id: string) {
  saveItem(ITEM, JSON.stringify(savedDrafts().filter((draft) => draft.id !== id)));
}

/** Keeps a draft in storage from its first change on. */
export class Saver {
  /** `unchanged` is a draft that storage has not been asked to keep. */
  state: 'unchanged' | 'saved' | 'unsaved' = 'unchanged';
  #id;
  #draft;
  /** The revision last given to storage, or taken from it. */
  #saved;

  constructor(id: string, draft: Draft) {
    this.#id = id;
    this.#draft = draft;
    this.#saved = draft.revision;
    draft.listen((cause) => cause === 'edit' && draft.revision !== this.#saved && this.save());
  }

  save() {
    this.#saved = this.#draft.revision;
    this.state = saveDraft(this.#id, this.#saved) ? 'saved' : 'unsaved';
  }

  /** A change to this draft in another tab becomes a step here, so neither tab saves over the other's work. */
  followOtherTab() {
    const stored = savedDrafts().find(({ id }) => id === this.#id)?.revision;
    if (!stored || this.state === 'unsaved' || isEqual(stored, JSON.parse(JSON.stringify(this.#saved))))
      return;
    this.#saved = stored;
    this.#draft.replace(stored, 'another tab');
  }
}
