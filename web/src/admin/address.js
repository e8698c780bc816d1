// The console's addresses, such as `#rooms?q=Ada`. They are fragments, so that no server or proxy logs them.

/** @type {(page: string, query?: Record<string, string>) => string} */
export function addressOf(page, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#${page}${search && '?'}${search}`;
}

/** @param {string} fragment With its `#`. */
export function parseAddress(fragment) {
  const [page, ...search] = fragment.slice(1).split('?');
  return { page, query: Object.fromEntries(new URLSearchParams(search.join('?'))) };
}

/**
 * What to search for, given what was typed or pasted. A link of the game's gives the code or the id in it.
 * @param {string} typed
 */
export function searchTerm(typed) {
  return /^https?:\S*[?&](?:room|watch|player|replay|mode)=([\w-]+)/.exec(typed.trim())?.[1] ?? typed.trim();
}
