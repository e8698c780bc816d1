// Every URL is relative to the page, which a proxy may serve under any path.

import type { ModeListing } from '../types/wire';

const TIMEOUT_MS = 15_000;

export interface RequestOptions {
  method?: string;
  /** Sent as JSON, unless it is a `Blob`. */
  body?: object;
  /** The player's key, or the console's token. */
  key?: string | null;
  /** What the path is under, if not `api/`. */
  root?: string;
  /** Takes the place of the time limit, for a long download. */
  signal?: AbortSignal;
}

/** The server has answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(message: string, status: number) {
    super(message);
    this.status = status;
  }
}

export const isNotFound = (error: unknown) => error instanceof Refusal && error.status === 404;

/** Calls the HTTP API. On any failure it throws an error whose message can be shown to the player. */
export async function request(path: string, options: RequestOptions = {}) {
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

export async function requestJson<Answer>(path: string, options?: RequestOptions): Promise<Answer> {
  return (await request(path, options)).json().catch(noAnswer);
}

export async function requestFile(path: string, options?: RequestOptions): Promise<Blob> {
  return (await request(path, options)).blob().catch(noAnswer);
}

export const fetchModes = (): Promise<ModeListing[]> => requestJson('modes');

function noAnswer(): never {
  throw new Error('The server does not answer.');
}

export function messageOf(error: unknown) {
  return error instanceof Error ? error.message : String(error);
}

/** Where and how the page opens its connections. */
export function socketEndpoint(path = 'ws') {
  const url = absoluteUrl(path).replace(/^http/, 'ws');
  return { url, WebSocket, WebTransport: window.WebTransport, clock: window };
}

/** Resolves a URL against the page's. */
export function absoluteUrl(relative: string) {
  return new URL(relative, location.href).href;
}
