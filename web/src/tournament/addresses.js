/**
 * Where entrants go, and afterwards the lasting page.
 * @param {string} code
 */
export const entryAddress = (code) => `?tournament=${code}`;

/** @param {string} code */
export const organiserAddress = (code) => `${entryAddress(code)}&organise`;

/** @param {string} code */
export const screenAddress = (code) => `${entryAddress(code)}&screen`;

/**
 * Under `api/`.
 * @param {string} code
 */
export const apiPath = (code) => `tournaments/${encodeURIComponent(code)}`;
