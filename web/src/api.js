// Every URL is relative to the page, which a proxy may serve under any path.

const TIMEOUT_MS = 15_000;

/**
 * Calls the HTTP API. On any failure it throws an error whose message can be shown to the player.
 * @param {string} path Under `api/`.
 * @param {object} [body] Makes it a POST.
 */
export async function request(path, body) {
  const post = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, { ...post, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
    () => {
      throw new Error('The server does not answer.');
    },
  );
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.message ?? `The server answered with status ${response.status}.`);
}

/** @type {(path: string, body?: object) => Promise<any>} */
export async function requestJson(path, body) {
  return (await request(path, body)).json();
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Resolves a URL against the page's.
 * @param {string} relative
 */
export function absoluteUrl(relative) {
  return new URL(relative, location.href).href;
}
