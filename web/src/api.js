// Every URL is relative to the page, which a proxy may serve under any path.

/** @import { ModeListing } from '../types/wire' */

const TIMEOUT_MS = 15_000;

/**
 * @typedef {object} RequestOptions
 * @property {string} [method]
 * @property {object} [body] Sent as JSON, unless it is a `Blob`.
 * @property {string | null} [key] The player's key, or the console's token.
 * @property {string} [root] What the path is under, if not `api/`.
 * @property {AbortSignal} [signal] Takes the place of the time limit, for a long download.
 */

/** The server has answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const isNotFound = (error) => error instanceof Refusal && error.status === 404;

/**
 * Calls the HTTP API. On any failure it throws an error whose message can be shown to the player.
 * @param {string} path
 * @param {RequestOptions} [options]
 */
export async function request(path, options = {}) {
  const { method, body, key, root = 'api/', signal = AbortSignal.timeout(TIMEOUT_MS) } = options;
  const headers = new Headers();
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  if (typeof sent === 'string') headers.set('content-type', 'application/json');
  if (key) headers.set('authorization', `Bearer ${key}`);
  const response = await fetch(root + path, { method, headers, body: sent, signal }).catch(noAnswer);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  const { status } = response;
  throw new Refusal(refusal?.message ?? `The server answered with status ${status}.`, status);
}

/** @type {(path: string, options?: RequestOptions) => Promise<any>} */
export async function requestJson(path, options) {
  return (await request(path, options)).json().catch(noAnswer);
}

/** @type {(path: string, options?: RequestOptions) => Promise<Blob>} */
export async function requestFile(path, options) {
  return (await request(path, options)).blob().catch(noAnswer);
}

/** @returns {Promise<ModeListing[]>} */
export const fetchModes = () => requestJson('modes');

/** @returns {never} */
function noAnswer() {
  throw new Error('The server does not answer.');
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Where and how the page opens its WebSockets. */
export function socketEndpoint(path = 'ws') {
  return { url: absoluteUrl(path).replace(/^http/, 'ws'), WebSocket, clock: window };
}

/**
 * Resolves a URL against the page's.
 * @param {string} relative
 */
export function absoluteUrl(relative) {
  return new URL(relative, location.href).href;
}
