// Reads and changes a mode file by path. It does not touch the DOM.

/** @import { Path } from '../../types/editor' */

/** @type {(root: unknown, path: Path) => any} */
export function valueAt(root, path) {
  /** @type {any} */
  let value = root;
  for (const step of path) value = value != null && Object.hasOwn(value, step) ? value[step] : undefined;
  return value;
}

/**
 * A copy of `root` with another value at the path. Undefined removes the key, or the item of a list.
 * @type {(root: any, path: Path, value: unknown) => any}
 */
export function withValue(root, [step, ...rest], value) {
  const inner = rest.length ? withValue(valueAt(root, [step]), rest, value) : value;
  if (typeof step === 'number') {
    const list = [...(root ?? [])];
    list.splice(step, 1, ...(inner === undefined ? [] : [inner]));
    return list;
  }
  const table = { ...root, [step]: inner };
  if (inner === undefined) delete table[step];
  return table;
}

/**
 * The path as the server writes it in a fault, such as `targets[1].tag`.
 * @param {Path} path
 */
export const keyOf = (path) =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');

/**
 * Whether a key is `outer` or lies inside it.
 * @type {(key: string, outer: string) => boolean}
 */
export const isWithin = (key, outer) =>
  key.startsWith(outer) && ['', '.', '['].includes(key.charAt(outer.length));

/**
 * Whether two JSON values are equal, whatever the order of their keys.
 * @type {(a: any, b: any) => boolean}
 */
export function isEqual(a, b) {
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual(a[key], valueAt(b, [key])));
}
