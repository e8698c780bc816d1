// The console's API, the token that opens it, and the console's own addresses.

import { Refusal, isNotFound, requestJson, socketEndpoint } from '../api.js';
import { loadItem, saveItem } from '../storage.js';

const TOKEN_PATTERN = /^[ -~]+$/;
/** How long a name is used before it is asked for again. */
const NAME_FRESH_MS = 5 * 60_000;
const MOST_NAMES_KEPT = 1000;

export type Query = Record<string, string | null | undefined>;

/** The server's root. The page is served both with and without a final slash. */
export const siteRoot = () => (location.pathname.endsWith('/') ? '../' : './');
const apiRoot = () => `${siteRoot()}admin/api/`;

const searchOf = (query: Query) =>
  String(
    new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );

/** Calls the API as an operator. The token goes in headers only, and is kept for this tab only. */
export class Client {
  #token = loadItem('admin-token', 'sessionStorage');
  /** Why the server stopped taking the token. */
  refusal: string | null = null;
  #names = new Map<string, { name: Promise<string | null>; at: number }>();
  #changed;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get isSignedIn() {
    return this.#token != null;
  }

  /** Keeps the token if the server takes it, and otherwise throws the reason. */
  async signIn(token: string) {
    this.#setToken(null);
    if (!TOKEN_PATTERN.test(token)) throw new Error('A token has only ASCII letters, digits and signs.');
    await requestJson('notices', { key: token, root: apiRoot() });
    this.#setToken(token);
  }

  signOut() {
    this.#setToken(null);
  }

  get<T>(path: string, query: Query = {}) {
    return this.#call<T>('GET', `${path}?${searchOf(query)}`);
  }

  /** Null if there is no such thing. */
  find<T>(path: string, id: string) {
    return this.get<T>(`${path}/${encodeURIComponent(id)}`).catch((error) =>
      isNotFound(error) ? null : Promise.reject(error),
    );
  }

  /** One page of a list. The answer has its items under `field`. */
  async page<Item>(path: string, query: Query, field = path) {
    const answer = await this.get<Record<string, Item[]> & { next?: string | null }>(path, query);
    return { items: answer[field], next: answer.next };
  }

  async act(method: string, path: (string | number)[], body: object) {
    await this.#call(method, path.map(encodeURIComponent).join('/'), body);
    this.#names.clear();
  }

  /** A player's name or a shared mode's title. Null if the records have none. */
  nameOf(list: 'players' | 'modes', id: string, now = Date.now()) {
    if (this.#names.size > MOST_NAMES_KEPT) this.#names.clear();
    const known = this.#names.get(id);
    if (known && now - known.at < NAME_FRESH_MS) return known.name;
    const name = this.page<{ name?: string; title?: string }>(list, { q: id, limit: '1' }).then(
      ({ items: [found] }) => found?.name ?? found?.title ?? null,
    );
    name.catch(() => this.#names.delete(id));
    this.#names.set(id, { name, at: now });
    return name;
  }

  /** A browser lets a script set no header of a WebSocket but its protocols, so the token goes there. */
  get watchEndpoint() {
    const hex = [...(this.#token ?? '')].map((character) => character.charCodeAt(0).toString(16)).join('');
    return { ...socketEndpoint(`${apiRoot()}watch`), protocols: ['brickpong-admin', `bearer.${hex}`] };
  }

  async #call<T>(method: string, path: string, body?: object) {
    const key = this.#token;
    try {
      return await requestJson<T>(path, { method, body, key, root: apiRoot() });
    } catch (error) {
      if (error instanceof Refusal && error.status === 401 && key === this.#token)
        this.#setToken(null, error.message);
      throw error;
    }
  }

  #setToken(token: string | null, refusal: string | null = null) {
    this.#token = token;
    this.refusal = refusal;
    saveItem('admin-token', token, 'sessionStorage');
    this.#changed();
  }
}

/** As in `#rooms?q=Ada`. It is a fragment, so that no server or proxy logs it. */
export function addressOf(page: string, query: Query = {}) {
  const search = searchOf(query);
  return `#${page}${search && '?'}${search}`;
}

export function parseAddress(fragment: string) {
  const [page, ...search] = fragment.slice(1).split('?');
  return { page, query: Object.fromEntries(new URLSearchParams(search.join('?'))) };
}

/** What to search for, given what was typed or pasted. A link of the game's gives the code or the id in it. */
export function searchTerm(typed: string) {
  const linked = /^https?:\S*[?&](?:room|watch|player|replay|mode|tournament)=([\w-]+)/.exec(typed.trim());
  return linked?.[1] ?? typed.trim();
}
