/** @import { ModeDetails, OwnMode } from '../../../types/editor' */

import { isNotFound, request, requestJson } from '../../api.js';
import { storedKey } from '../../identity.js';

/** @type {(mode: string) => Promise<ModeDetails>} */
export const fetchMode = (mode) =>
  requestJson(`modes/${encodeURIComponent(mode)}`).catch((error) => {
    throw isNotFound(error)
      ? new Error('There is no such board here. The link may be cut short, or the board withdrawn.')
      : error;
  });

/** @returns {Promise<OwnMode[]>} */
export const fetchOwnModes = async () => (storedKey() ? requestJson('me/modes', { key: storedKey() }) : []);

/** @param {string} id */
export const withdrawMode = (id) => request(`modes/${id}`, { method: 'DELETE', key: storedKey() });
