// Web Storage that never throws. Where the browser blocks it, nothing is saved and every item reads as null.

/**
 * @param {string} key
 * @param {'localStorage' | 'sessionStorage'} [store]
 */
export function loadItem(key, store = 'localStorage') {
  try {
    return window[store].getItem(`brickpong.${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value Null removes the item.
 * @param {'localStorage' | 'sessionStorage'} [store]
 */
export function saveItem(key, value, store = 'localStorage') {
  try {
    if (value == null) window[store].removeItem(`brickpong.${key}`);
    else window[store].setItem(`brickpong.${key}`, value);
  } catch {
    // Blocked or full.
  }
}
