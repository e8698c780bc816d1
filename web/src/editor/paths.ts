// Reads and changes a mode file by path. It does not touch the DOM.

import type { Path } from '../../types/editor';

type Table = Record<string | number, unknown>;

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path)
    value = value != null && Object.hasOwn(value, step) ? (value as Table)[step] : undefined;
  return value;
}

/** A copy of `root` with another value at the path. Undefined removes the key, or the item of a list. */
export function withValue<T>(root: T, [step, ...rest]: Path, value: unknown): T {
  const inner = rest.length ? withValue(valueAt(root, [step]), rest, value) : value;
  if (typeof step === 'number') {
    const list = [...((root ?? []) as unknown[])];
    list.splice(step, 1, ...(inner === undefined ? [] : [inner]));
    return list as T;
  }
  const table: Table = { ...root, [step]: inner };
  if (inner === undefined) delete table[step];
  return table as T;
}

/** The path as the server writes it in a fault, such as `targets[1].tag`. */
export const keyOf = (path: Path) =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');

/** Whether a key is `outer` or lies inside it. */
export const isWithin = (key: string, outer: string): boolean =>
  key.startsWith(outer) && ['', '.', '['].includes(key.charAt(outer.length));

/** Whether two JSON values are equal, whatever the order of their keys. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object') return a === b;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => isEqual(valueAt(a, [key]), valueAt(b, [key])))
  );
}
