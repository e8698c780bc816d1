// Web Storage that never throws. Where the browser blocks it, nothing is saved and every item reads as null.

type Area = 'localStorage' | 'sessionStorage';

export function loadItem(key: string, store: Area = 'localStorage') {
  try {
    return window[store].getItem(`brickpong.${key}`);
  } catch {
    return null;
  }
}

/** @param value Null removes the item. */
export function saveItem(key: string, value: string | null, store: Area = 'localStorage') {
  try {
    if (value == null) window[store].removeItem(`brickpong.${key}`);
    else window[store].setItem(`brickpong.${key}`, value);
  } catch {
    // Blocked or full.
  }
}
