// The console's API, and the token that opens it. The token goes in headers only, and is kept for this tab only.

import { Refusal, requestJson, socketEndpoint } from '../api.js';
import { loadItem, saveItem } from '../storage.js';

/** The page is served both with and without a final slash. */
const ROOT = location.pathname.endsWith('/') ? 'api/' : 'admin/api/';
const TOKEN_PATTERN = /^[ -~]+$/;

/** Also kept here, so that it lasts as long as the page where the browser stores nothing. */
let token = loadItem('admin-token', 'sessionStorage');
/** @type {(why: string) => void} */
let signedOut = () => {};

export const isSignedIn = () => token != null;

/**
 * Keeps the token if the server takes it, and otherwise throws the reason.
 * @param {string} typed
 */
export async function signIn(typed) {
  const key = typed.trim();
  if (!TOKEN_PATTERN.test(key)) throw new Error('A token has only ASCII letters, digits and signs.');
  await requestJson('notices', { key, root: ROOT });
  saveItem('admin-token', (token = key), 'sessionStorage');
}

export function signOut(why = '') {
  saveItem('admin-token', (token = null), 'sessionStorage');
  signedOut(why);
}

/** @param {typeof signedOut} listener Also called when the server stops taking the token. */
export function onSignOut(listener) {
  signedOut = listener;
}

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
export async function call(method, path, body) {
  const key = token;
  try {
    return await requestJson(path, { method, body, key, root: ROOT });
  } catch (error) {
    if (error instanceof Refusal && error.status === 401 && key === token) signOut(error.message);
    throw error;
  }
}

/** @type {(path: string, query?: Record<string, string | null | undefined>) => Promise<any>} */
export function get(path, query = {}) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
  return call('GET', `${path}?${search}`);
}

/**
 * One page of a list. The answer has its items under `field`.
 * @type {(path: string, query: Parameters<typeof get>[1], field?: string) => Promise<{ items: any[], next?: string | null }>}
 */
export async function getPage(path, query, field = path) {
  const answer = await get(path, query);
  return { items: answer[field], next: answer.next };
}

/** A browser lets a script set no header of a WebSocket but its protocols, so the token goes there. */
export function watchEndpoint() {
  const hex = [...(token ?? '')].map((character) => character.charCodeAt(0).toString(16)).join('');
  return { ...socketEndpoint(`${ROOT}watch`), protocols: ['brickpong-admin', `bearer.${hex}`] };
}
