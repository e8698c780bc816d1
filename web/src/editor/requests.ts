// The editor's calls to the server, which alone reads, writes and checks mode files.

import type { Finding, Revision, Schema, Simulation, Verdict } from '../../types/editor';
import { requestJson } from '../api.js';
import { withCells } from './painting.js';

export interface SharingPolicy {
  /** Whether the server takes players' modes. */
  enabled: boolean;
  max_bytes: number;
}

const postText = <Answer>(path: string, text: string | Blob, key?: string) =>
  requestJson<Answer>(path, { method: 'POST', body: new Blob([text]), key });

export const fetchSchema = () => requestJson<Schema>('modes/schema');

export const fetchPolicy = () => requestJson<SharingPolicy>('modes/sharing');

export const checkText = (text: string | Blob, simulate = false) =>
  postText<Verdict>(`modes/check?simulate=${simulate}`, text);

export const simulateMode = (source: string, players: string) =>
  postText<Simulation>(`modes/simulate${players && `?players=${players}`}`, source);

export const shareMode = (source: string, key: string) => postText<{ id: string }>('modes', source, key);

export const isJson = (source: string) => source.trimStart().startsWith('{');

/** The server would refuse a larger text unread, so its answer could not say what the text is. */
function sizeFault({ size }: Blob, { max_bytes }: SharingPolicy): Finding | null {
  const message = `a mode file may be ${max_bytes / 1024} KiB at most, and this is ${Math.ceil(size / 1024)} KiB`;
  return size > max_bytes ? { line: 1, key: '', message, cells: [] } : null;
}

export async function checkRevision(
  { source, file, stale }: Revision,
  simulate: boolean,
  policy: SharingPolicy,
): Promise<Verdict> {
  const tooLarge = stale !== 'source' && sizeFault(new Blob([source]), policy);
  if (tooLarge) return { faults: [tooLarge], warnings: [] };
  const verdict = await (stale === 'source'
    ? requestJson<Verdict>('modes/edit', { method: 'POST', body: { source, file } })
    : checkText(source, simulate));
  if (stale === 'source' && !verdict.file) throw new Error('The change could not be written into the TOML.');
  const place = (finding: Finding) => withCells(verdict.file ?? {}, finding);
  return { ...verdict, faults: verdict.faults.map(place), warnings: verdict.warnings.map(place) };
}

/** The server reads the bytes, since it knows the encodings. JSON without faults is then written as TOML. */
export async function readModeFile(chosen: File, policy: SharingPolicy): Promise<Revision> {
  const tooLarge = sizeFault(chosen, policy);
  const {
    source,
    file = null,
    faults,
  }: Omit<Verdict, 'warnings'> = tooLarge ? { faults: [tooLarge] } : await checkText(chosen);
  if (source == null) throw new Error(`${chosen.name} cannot be read: ${faults[0]?.message}.`);
  return isJson(source) && !faults.length
    ? { source: '', file, stale: 'source' }
    : { source, file, stale: null };
}
