// Mode files on the author's device.

/** @import { Revision } from '../../types/editor' */

import { make } from '../ui/dom.js';
import { checkText } from './requests.js';

/**
 * The server reads the bytes, since it knows the encodings, and gives the text back.
 * @type {(file: File) => Promise<Revision>}
 */
export async function readModeFile(file) {
  const { source, file: parsed = null, faults } = await checkText(file);
  if (source == null) throw new Error(`${file.name} cannot be read: ${faults[0]?.message}`);
  return { source, file: parsed, stale: null };
}

/**
 * Saves the text, or the JSON if the server has not yet written the latest change into the text.
 * @param {Revision} revision
 */
export function download({ source, file, stale }) {
  const stem =
    file?.name
      ?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'mode';
  const [text, ending] = stale === 'source' ? [JSON.stringify(file, null, 2), 'json'] : [source, 'toml'];
  const href = URL.createObjectURL(new Blob([text], { type: `application/${ending}` }));
  make('a', { href, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
