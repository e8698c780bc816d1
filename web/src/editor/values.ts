// A mode file's values: read and changed by path, and turned to and from the text of a field.

import type { Path, Schema } from '../../types/editor';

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

export const typesOf = ({ type = [] }: Schema) => [type].flat();

/** `numbers` is one number or a list of them. `json` is whatever has no better field. */
export function kindOf(
  schema: Schema,
): 'choice' | 'switch' | 'number' | 'numbers' | 'text' | 'table' | 'list' | 'json' {
  const has = (type: string) => typesOf(schema).includes(type);
  if (schema.enum) return 'choice';
  if (has('boolean')) return 'switch';
  if (has('integer') || has('number')) return has('array') ? 'numbers' : 'number';
  if (has('object')) return 'table';
  if (has('array')) return ['table', 'text'].includes(kindOf(schema.items ?? {})) ? 'list' : 'json';
  return has('string') ? 'text' : 'json';
}

/** `return_speed_max` becomes "Return speed max". */
export const labelOf = (key: string) =>
  key.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

export function textOf(schema: Schema, value: unknown): string {
  if (value == null) return '';
  if (typeof value === 'string') return value;
  return kindOf(schema) === 'json' ? JSON.stringify(value).replaceAll(',', ', ') : [value].flat().join(', ');
}

/** The value that was typed, or undefined for none. What cannot be read stays text, for the server to explain. */
export function valueOf(schema: Schema, typed: string): unknown {
  const [kind, text] = [kindOf(schema), typed.trim()];
  if (!text) return undefined;
  if (kind === 'number') return numberOf(text) ?? text;
  if (kind === 'numbers') {
    const parts = text.split(/[\s,;[\]]+/).filter(Boolean);
    const numbers = parts.map(numberOf);
    if (!numbers.length || numbers.includes(undefined)) return text;
    return numbers.length === 1 ? numbers[0] : numbers;
  }
  try {
    return kind === 'json' ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** Whether a value has lists where the schema has them. The server gives no other back, so a form could not remove it. */
export function hasShape(schema: Schema, value: unknown): boolean {
  if (value === undefined) return true;
  if (!typesOf(schema).includes('array')) return typeof value !== 'object';
  return Array.isArray(value) && value.every((item) => hasShape(schema.items ?? {}, item));
}

/** Many phones' keypads have a decimal comma. One before three digits may group thousands, so it is not read. */
function numberOf(text: string) {
  const plain = text
    .normalize('NFKC')
    .replace('−', '-')
    .replace(/,(?=\d\d?$)/, '.');
  return /^[-+]?(\d{1,15}\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : undefined;
}
