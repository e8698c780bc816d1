/** @import { Profile } from '../../types/wire' */

import { requestJson } from '../api.js';

/**
 * The profile of a key's holder, for a screen that can do without it. Null if it cannot be had.
 * @type {(key: string | null) => Promise<Profile | null>}
 */
export const profileOf = async (key) => key && requestJson('me', { key }).catch(() => null);
