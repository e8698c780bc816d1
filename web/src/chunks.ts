// Fetches the parts of the page that load on first use. The build turns each `import()` into a call of `loadChunk`.

/** During an upgrade only some nodes have this page's chunks, and each request may reach another node. */
const FETCH_ATTEMPTS = 12;
/** The most reloads in a row at one URL, so that a proxy that blocks chunks causes no endless loop. */
const MOST_RELOADS = 3;

const loaded = new Map<string, unknown>();
let failures = 0;

/**
 * Gives the chunk's exports. If no node has it any more, this page is out of date: it is reloaded, the new version
 * opens the same URL, and the promise never settles. Any other failure has a message that can be shown to the player.
 */
export async function loadChunk(url: string): Promise<unknown> {
  const wantedAt = location.href;
  for (let attempt = 0; attempt < FETCH_ATTEMPTS && !loaded.has(url); attempt++) {
    // A browser remembers that a module failed, and asks again only under another URL.
    const fresh = './' + url + (failures ? `?retry=${failures}` : '');
    await import(fresh).then(
      (exports) => loaded.set(url, exports),
      () => failures++,
    );
  }
  if (!loaded.has(url)) await reloadPage(wantedAt);
  if (history.state?.reloads) history.replaceState({ ...history.state, reloads: 0 }, '');
  return loaded.get(url);
}

async function reloadPage(wantedAt: string): Promise<never> {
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
