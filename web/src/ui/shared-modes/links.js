// The addresses of shared modes. It does not touch the DOM.

/** @param {string} mode */
export const modeAddress = (mode) => `?mode=${encodeURIComponent(mode)}`;

/** @param {string} mode */
export const editorAddress = (mode) => `?edit=${encodeURIComponent(mode)}`;

/**
 * The id in what someone typed or pasted, which may be a whole link, or a message with one in it. Null if none.
 * @param {string} typed
 */
export function modeIdIn(typed) {
  const find = (/** @type {string} */ text) => /(?:^|[=/\s])([0-9a-f]{20})(?![0-9a-z])/i.exec(text)?.[1];
  return (find(typed) ?? find(typed.replace(/[\s-]/g, '')))?.toLowerCase() ?? null;
}
