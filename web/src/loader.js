// The module system of the built page. The build rewrites every `import` and `export` to use one `Loader`.

/** During an upgrade only some nodes have this page's chunks, and each request may reach another node. */
const FETCH_ATTEMPTS = 12;
/** The most reloads in a row at one URL, so that a proxy that blocks chunks causes no endless loop. */
const MOST_RELOADS = 3;

export class Loader {
  /** The exports of each module that has run, by its path under `src/`. @type {Record<string, object>} */
  exports = {};
  #chunkUrls;
  #failures = 0;

  /** @param {Record<string, string>} chunkUrls By the path of the module that is imported dynamically. */
  constructor(chunkUrls) {
    this.#chunkUrls = chunkUrls;
  }

  /**
   * Runs a module, unless another chunk has brought it already.
   * @param {string} path
   * @param {() => object} run Returns the exports.
   * @param {string} [css]
   */
  define(path, run, css) {
    if (this.exports[path]) return;
    if (css) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    }
    this.exports[path] = run();
  }

  /**
   * A dynamic import. If no node has the chunk any more, this page is out of date: it is reloaded, the new
   * version opens the same URL, and the promise never settles. Otherwise a failure rejects with an error whose
   * message can be shown to the player.
   * @param {string} path
   */
  async import(path) {
    if (!this.exports[path]) {
      const wantedAt = location.href;
      const defineModules = (await this.#fetch(this.#chunkUrls[path])) ?? (await reloadPage(wantedAt));
      if (history.state?.reloads) history.replaceState({ ...history.state, reloads: 0 }, '');
      defineModules(this);
    }
    return this.exports[path];
  }

  /** @type {(url: string) => Promise<((loader: Loader) => void) | null>} */
  async #fetch(url) {
    for (let attempt = 0; attempt < FETCH_ATTEMPTS; attempt++) {
      try {
        // A browser remembers that a module failed, and asks again only under another URL.
        return (await import(`./${url}${this.#failures ? `?retry=${this.#failures}` : ''}`)).default;
      } catch {
        this.#failures++;
      }
    }
    return null;
  }
}

/** @type {(wantedAt: string) => Promise<never>} */
async function reloadPage(wantedAt) {
  // Without a server, a reload would replace the game by the browser's own error page.
  const answer = await fetch('./', { method: 'HEAD', cache: 'no-store' }).catch(() => null);
  if (!answer?.ok) throw new Error('The server does not answer.');
  const reloads = history.state?.reloads ?? 0;
  if (reloads >= MOST_RELOADS || location.href !== wantedAt) {
    throw new Error('A part of the page could not be loaded.');
  }
  history.replaceState({ ...history.state, reloads: reloads + 1 }, '');
  location.reload();
  return new Promise(() => {});
}
