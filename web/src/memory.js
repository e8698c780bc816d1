// What the browser keeps between visits. It may refuse to keep anything, and the game goes on without.

/**
 * @param {string} key
 * @param {'localStorage' | 'sessionStorage'} [store]
 */
export function recall(key, store = 'localStorage') {
  try {
    return window[store].getItem(`brickpong.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value Null forgets.
 * @param {'localStorage' | 'sessionStorage'} [store]
 */
export function remember(key, value, store = 'localStorage') {
  try {
    if (value == null) window[store].removeItem(`brickpong.${key}`);
    else window[store].setItem(`brickpong.${key}`, value);
  } catch {
    // Then it lasts only as long as the page.
  }
}
