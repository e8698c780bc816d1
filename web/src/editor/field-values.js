// What kind of field a part of the schema needs, and its value as text. It does not touch the DOM.

/** @import { Schema } from '../../types/editor' */

/** @param {Schema} schema */
export const typesOf = ({ type = [] }) => [type].flat();

/**
 * `numbers` is one number or a list of them. `json` is whatever has no better field.
 * @param {Schema} schema
 * @returns {'choice' | 'switch' | 'number' | 'numbers' | 'text' | 'table' | 'list' | 'json'}
 */
export function kindOf(schema) {
  const has = (/** @type {string} */ type) => typesOf(schema).includes(type);
  if (schema.enum) return 'choice';
  if (has('boolean')) return 'switch';
  if (has('integer') || has('number')) return has('array') ? 'numbers' : 'number';
  if (has('object')) return 'table';
  if (has('array')) return ['table', 'text'].includes(kindOf(schema.items ?? {})) ? 'list' : 'json';
  return has('string') ? 'text' : 'json';
}

/**
 * `return_speed_max` becomes "Return speed max".
 * @param {string} key
 */
export const labelOf = (key) => key.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());

/** @type {(schema: Schema, value: unknown) => string} */
export function textOf(schema, value) {
  if (value == null) return '';
  if (typeof value === 'string') return value;
  return kindOf(schema) === 'json' ? JSON.stringify(value).replaceAll(',', ', ') : [value].flat().join(', ');
}

/**
 * The value that was typed, or undefined for none. What cannot be read stays text, for the server to explain.
 * @type {(schema: Schema, typed: string) => unknown}
 */
export function valueOf(schema, typed) {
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

/**
 * Whether a value has lists where the schema has them. The server gives no other back, so a form could not remove it.
 * @type {(schema: Schema, value: unknown) => boolean}
 */
export function hasShape(schema, value) {
  if (value === undefined) return true;
  if (!typesOf(schema).includes('array')) return typeof value !== 'object';
  return Array.isArray(value) && value.every((item) => hasShape(schema.items ?? {}, item));
}

/**
 * Many phones' keypads have a decimal comma. One before three digits may group thousands, so it is not read.
 * @param {string} text
 */
function numberOf(text) {
  const plain = text
    .normalize('NFKC')
    .replace('−', '-')
    .replace(/,(?=\d\d?$)/, '.');
  return /^[-+]?(\d{1,15}\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : undefined;
}
