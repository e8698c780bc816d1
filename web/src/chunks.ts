// Fetches the parts of the page that load on first use. The build turns each `import()` into a call of `loadChunk`.

/** During an upgrade only some nodes have this page's chunks, and each request may reach another node. */
const FETCH_ATTEMPTS = 12;
/** The most reloads in a row at one URL, so that a proxy that blocks chunks causes no endless loop. */
const MOST_RELOADS = 3;
/** The network code's chunk only makes a match better, so it is never worth a reload. */
const OPTIONAL = 'chunks/net-';
const NOT_LOADED = 'A part of the page could not be loaded.';

const loaded = new Map<string, { exports: unknown; sheet: CSSStyleSheet }>();
let failures = 0;

/**
 * Gives the chunk's exports. If no node has it any more, this page is out of date: it is reloaded, the new version
 * opens the same URL, and the promise never settles. Any other failure has a message that can be shown to the player.
 */
async function loadChunk(url: string): Promise<unknown> {
  const wantedAt = location.href;
  for (let attempt = 0; attempt < FETCH_ATTEMPTS && !loaded.has(url); attempt++) {
    // A browser remembers that a module failed, and asks again only under another URL.
    const fresh = './' + url + (failures ? `?retry=${failures}` : '');
    await import(fresh).then(
      (exports) => loaded.set(url, { exports, sheet: sheetOf(exports.chunkStyle) }),
      () => failures++,
    );
  }
  if (!loaded.has(url) && url.startsWith(OPTIONAL)) throw new Error(NOT_LOADED);
  const { exports, sheet } = loaded.get(url) ?? (await reloadPage(wantedAt));
  // Two chunks may hold copies of the same rules. The one in use goes last, so that its own rules override those.
  document.adoptedStyleSheets = [...document.adoptedStyleSheets.filter((other) => other !== sheet), sheet];
  if (history.state?.reloads) history.replaceState({ ...history.state, reloads: 0 }, '');
  return exports;
}

Object.assign(globalThis, { loadChunk });

/** The page's policy forbids a new `<style>`, but not a sheet that an allowed script makes. */
function sheetOf(style: string) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(style);
  return sheet;
}

async function reloadPage(wantedAt: string): Promise<never> {
  // Without a server, a reload would replace the game by the browser's own error page.
  const answer = await fetch('./', { method: 'HEAD', cache: 'no-store' }).catch(() => null);
  if (!answer?.ok) throw new Error('The server does not answer.');
  const reloads = history.state?.reloads ?? 0;
  if (reloads >= MOST_RELOADS || location.href !== wantedAt) throw new Error(NOT_LOADED);
  history.replaceState({ ...history.state, reloads: reloads + 1 }, '');
  location.reload();
  return new Promise(() => {});
}
