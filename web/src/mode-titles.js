// The titles of the shared modes that this page has heard of. It does not touch the DOM.

/** Every draft that is tried has this id, as has the row of a player's totals that adds up all players' modes. */
export const DRAFT_ID = '0'.repeat(20);

const titles = new Map([[DRAFT_ID, 'draft']]);

/** @param {string} mode */
export const isSharedId = (mode) => /^[0-9a-f]{20}$/.test(mode);

/** @type {(id: string, title: string) => void} */
export const rememberTitle = (id, title) => void titles.set(id, title);

/**
 * What people call the mode that the server calls this.
 * @param {string} mode
 */
export const modeTitle = (mode) => titles.get(mode) ?? (isSharedId(mode) ? 'custom board' : mode);
