// The drafts that this browser keeps. Each has an id of its own, so opening one never replaces another.

import type { Revision } from '../../types/editor';
import { loadItem, saveItem } from '../storage.js';

export type SavedDraft = { id: string; savedAt: number; revision: Revision };

/** The name holds the format's version. */
const ITEM = 'drafts.1';
const MOST_DRAFTS = 50;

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
