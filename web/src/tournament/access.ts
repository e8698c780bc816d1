// A tournament's addresses, and the host keys of those that this browser organises.

import { Refusal, isNotFound, request, requestJson } from '../api.js';
import { loadItem, saveItem } from '../storage.js';

const ITEM = 'tournaments.1';
const MOST_KEPT = 20;
const HOST_KEY = /^[0-9a-f]{32}$/;

/** Where entrants go, and afterwards the lasting page. */
export const entryAddress = (code: string) => `?tournament=${code}`;
export const organiserAddress = (code: string) => `${entryAddress(code)}&organise`;
export const screenAddress = (code: string) => `${entryAddress(code)}&screen`;
/** Under `api/`. */
export const apiPath = (code: string) => `tournaments/${encodeURIComponent(code)}`;

/** Where the decimal mark is a comma, a spreadsheet splits at semicolons. */
export function csvAddress(code: string, language: string) {
  const hasDecimalComma = (1.5).toLocaleString(language).includes(',');
  return `api/${apiPath(code)}/standings.csv${hasDecimalComma ? '?separator=semicolon' : ''}`;
}

interface Organised {
  code: string;
  hostKey: string;
  title: string;
  /** The key of a later link, to be tried if the server refuses `hostKey`. */
  spare?: string;
}

/** Also kept here, so that it lasts as long as the page where the browser stores nothing. */
let latest: Organised[] = [];

function save(tournaments: Organised[]) {
  latest = tournaments.slice(0, MOST_KEPT);
  saveItem(ITEM, JSON.stringify(latest));
}

export const isHostKey = (text: string) => HOST_KEY.test(text);

/** The newest first. They are in local storage, so closing the tab loses none. */
export function organised() {
  const stored: Organised[] = JSON.parse(loadItem(ITEM) ?? 'null') ?? latest;
  return stored.filter(({ hostKey }) => isHostKey(hostKey));
}

/** Forgets those that the server no longer has. One that cannot be asked about is kept. */
export async function forgetDeleted() {
  for (const { code } of organised())
    await request(apiPath(code), { method: 'HEAD' }).catch(
      (error) => isNotFound(error) && save(organised().filter((each) => each.code !== code)),
    );
}

export const hostKeyOf = (code: string) => organised().find((each) => each.code === code)?.hostKey;

/** It never replaces a key, or anyone could lock the organiser out with a link. */
export function keepHostKey(code: string, hostKey: string, title = 'Tournament') {
  const known = hostKeyOf(code);
  if (!known) save([{ code, hostKey, title }, ...organised()]);
  else if (known !== hostKey)
    save(organised().map((each) => (each.code === code ? { ...each, spare: hostKey } : each)));
}

/** Sends an organiser's order. A key that the server refuses is forgotten, and the spare takes its place. */
export async function order<Answer>(code: string, name: string, body?: object): Promise<Answer> {
  const key = hostKeyOf(code);
  try {
    return await requestJson<Answer>(`${apiPath(code)}/${name}`, { method: 'POST', key, body });
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    const withoutKey = ({ spare, ...each }: Organised) => (spare ? [{ ...each, hostKey: spare }] : []);
    save(
      organised().flatMap((each) => (each.code === code && each.hostKey === key ? withoutKey(each) : [each])),
    );
    if (hostKeyOf(code)) return order(code, name, body);
    throw error;
  }
}
