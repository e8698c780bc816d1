// The player's key: a secret that this browser makes and keeps, from which the server derives their public id.
// It goes to the server in `join` and in the Authorization header, and never in a URL's query.

import { loadItem, saveItem } from './storage.js';

const KEY_BYTES = 16;
const KEY_PATTERN = /^[0-9a-f]{32}$/i;

export const isKey = (text: string) => KEY_PATTERN.test(text);

/** The stored key, or null. It makes none. */
export function storedKey() {
  const key = loadItem('key');
  return key && isKey(key) ? key : null;
}

/** The stored key, made on first use. Null if the browser stores nothing, and then the player is a guest. */
export function playerKey() {
  if (!storedKey()) {
    const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
    replaceKey([...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join(''));
  }
  return storedKey();
}

/** @param key Null removes the key, so that the next use makes a new one. */
export function replaceKey(key: string | null) {
  saveItem('key', key && key.toLowerCase());
}

/** Also kept here, so that it lasts as long as the page where the browser stores nothing. */
let name = loadItem('name') ?? '';

/** The name that the player last gave. It may be empty. */
export const playerName = () => name.trim();

export function setPlayerName(typed: string) {
  name = typed;
  saveItem('name', typed);
}
