// The player's key: a secret that this browser makes and keeps, from which the server derives their public id.
// It goes to the server in `join` and in the Authorization header, and never in a URL's query.
//
// Safari deletes what a script has stored after a week without a visit. So the server keeps a spare copy of the key in
// a cookie, and gives it back to a page whose storage has gone.

import { request, requestJson } from './api.js';
import { loadItem, saveItem } from './storage.js';

const COOKIE_PATH = 'key/cookie';
/** The day on which the cookie last had the stored key, or `stale`. Absent until the cookie has been read. */
const COOKIE_ITEM = 'key-cookie';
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
    saveItem('key', [...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join(''));
    // A cookie that could not be read yet may hold a key with a record, which a new one must not replace.
    if (loadItem(COOKIE_ITEM)) writeCookie();
  }
  return storedKey();
}

/** @param key Null removes the key, so that the next use makes a new one. */
export function replaceKey(key: string | null) {
  saveItem('key', key && key.toLowerCase());
  writeCookie();
}

const today = () => new Date().toDateString();
let writing: Promise<unknown> = Promise.resolve();

/** Writes go one after another, so that the last one stands. One that fails is made again on the next visit. */
function writeCookie() {
  saveItem(COOKIE_ITEM, 'stale');
  writing = writing
    .then(async () => {
      const key = storedKey();
      await request(COOKIE_PATH, { method: key ? 'POST' : 'DELETE', key });
      if (key === storedKey()) saveItem(COOKIE_ITEM, today());
    })
    .catch(() => {});
}

/** Call it as the page opens. It takes the key back from the cookie if the storage has gone, or renews the cookie. */
export async function keepKey() {
  const written = loadItem(COOKIE_ITEM);
  if (written) return void (written !== today() && (written === 'stale' || storedKey()) && writeCookie());
  const spare = await requestJson<{ key: string | null }>(COOKIE_PATH).catch(() => null);
  if (!spare || loadItem(COOKIE_ITEM)) return;
  saveItem(COOKIE_ITEM, today());
  if (spare.key) saveItem('key', spare.key);
  if (storedKey()) writeCookie();
  if (!spare.key || playerName()) return;
  const profile = await requestJson<{ name?: string }>('me', { key: spare.key }).catch(() => null);
  if (profile?.name) setPlayerName(profile.name);
}

const linkedName = new URLSearchParams(globalThis.location?.search).get('name') ?? '';

/** Also kept here, so that it lasts as long as the page where the browser stores nothing. */
let name = loadItem('name') ?? '';

/** The name that the player last gave. It may be empty. */
export const playerName = () => name.trim();

/**
 * Someone who has no name takes the link's `?name=`, for this visit. A name shows on a key's public records, so call
 * this only where they will see it before they play, or have no key yet.
 */
export const takeLinkedName = () => (name = playerName() || [...linkedName.trim()].slice(0, 32).join(''));

export function setPlayerName(typed: string) {
  name = typed;
  saveItem('name', typed);
}
