// The editor's calls to the server, which alone reads, writes and checks mode files.

/** @import { Finding, Revision, Schema, Simulation, Verdict } from '../../types/editor' */

import { requestJson } from '../api.js';
import { withCells } from './places.js';

/** @type {(path: string, text: string | Blob, key?: string) => Promise<any>} */
const postText = (path, text, key) => requestJson(path, { method: 'POST', body: new Blob([text]), key });

/** @returns {Promise<Schema>} */
export const fetchSchema = () => requestJson('modes/schema');

/** @type {(text: string | Blob, simulate?: boolean) => Promise<Verdict>} */
export const checkText = (text, simulate = false) => postText(`modes/check?simulate=${simulate}`, text);

/** @type {(revision: Revision, simulate: boolean) => Promise<Verdict>} */
export async function checkRevision({ source, file, stale }, simulate) {
  /** @type {Verdict} */
  const verdict = await (stale === 'source'
    ? requestJson('modes/edit', { method: 'POST', body: { source, file } })
    : checkText(source, simulate));
  if (stale === 'source' && !verdict.file) throw new Error('The change could not be written into the TOML.');
  const place = (/** @type {Finding} */ finding) => withCells(verdict.file ?? {}, finding);
  return { ...verdict, faults: verdict.faults.map(place), warnings: verdict.warnings.map(place) };
}

/** @type {(source: string, players: string) => Promise<Simulation>} */
export const simulateMode = (source, players) =>
  postText(`modes/simulate${players && `?players=${players}`}`, source);

/** @type {(source: string, key: string) => Promise<{ id: string }>} */
export const shareMode = (source, key) => postText('modes', source, key);
