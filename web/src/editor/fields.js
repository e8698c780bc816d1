// Builds a form's fields from a JSON Schema. It knows no key by name.

/** @import { Path, Schema } from '../../types/editor' */
/** @import { Child } from '../ui/dom.js' */

import { make } from '../ui/dom.js';
import { codeText } from './code-text.js';
import { hasShape, kindOf, labelOf, textOf, typesOf, valueOf } from './field-values.js';
import { keyOf } from './paths.js';

/**
 * @typedef {object} Binding
 * @property {(path: Path) => any} get
 * @property {(path: Path, value: unknown) => void} set For typing, which leaves the fields as they are.
 * @property {(path: Path, value: unknown) => void} reshape For a change that adds or removes fields.
 */

/** The order of a table's fields. Those that fold come last. */
const ORDER = ['choice', 'switch', 'text', 'numbers', 'number', 'json', 'list', 'table'];

/**
 * A table's fields.
 * @type {(schema: Schema, path: Path, binding: Binding) => Child[]}
 */
export function fieldsOf(schema, path, binding) {
  const { properties = {}, additionalProperties: others } = schema;
  const rank = (/** @type {Schema} */ each) => ORDER.indexOf(kindOf(each));
  const known = Object.entries(properties)
    .sort(([, a], [, b]) => rank(a) - rank(b))
    .map(([key, each]) => field(labelOf(key), each, [...path, key], binding));
  if (typeof others !== 'object') return known;
  const added = Object.keys(binding.get(path) ?? {}).filter((key) => !Object.hasOwn(properties, key));
  const name = make('input', { id: idOf(path, 'new'), ariaLabel: 'New key', placeholder: 'New key' });
  const adder = make('form', 'row joined', name, make('button', '', 'Add'));
  adder.onsubmit = (event) => {
    event.preventDefault();
    const place = [...path, name.value.trim()];
    if (name.value.trim()) binding.reshape(place, binding.get(place) ?? firstValue(others));
  };
  return [...known, ...added.map((key) => removable(key, others, [...path, key], binding)), adder];
}

/** @type {(path: Path, part?: string) => string} */
const idOf = (path, part = 'field') => `${part}-${encodeURIComponent(keyOf(path))}`;

/** @type {(schema: Schema) => unknown} */
function firstValue(schema) {
  const usual = { table: {}, list: [], json: [], text: '', switch: false, choice: schema.enum?.[0] };
  return { ...usual, number: 0, numbers: 1 }[kindOf(schema)];
}

/** @type {(label: string, schema: Schema, path: Path, binding: Binding) => HTMLElement} */
function removable(label, schema, path, binding) {
  const element = field(label, schema, path, binding, true);
  const onclick = () => binding.reshape(path, undefined);
  element.append(make('button', { className: 'link', onclick }, `Remove ${label}`));
  return element;
}

/** @type {(label: string, schema: Schema, path: Path, binding: Binding, isItem?: boolean) => HTMLElement} */
function field(label, schema, path, binding, isItem) {
  const [kind, value] = [kindOf(schema), binding.get(path)];
  const range =
    schema.maximum != null && schema.minimum != null ? ` (${schema.minimum} to ${schema.maximum})` : '';
  const hint = make('small', { id: idOf(path, 'hint') }, ...codeText(`${schema.description ?? ''}${range}`));
  const notes = make('p', { id: idOf(path, 'notes'), className: 'notes' });
  let element;
  if (kind === 'table' || kind === 'list') {
    const optional = kind === 'table' && typesOf(schema).includes('null');
    const names = Object.values(isItem ? value : {}).filter((each) => typeof each === 'string');
    const state = optional ? (value ? 'on' : 'off') : kind === 'list' ? String(value?.length ?? 0) : names[0];
    const summary = make(
      'summary',
      { id: idOf(path) },
      make('b', '', label),
      state && make('span', 'tag', state),
    );
    const onchange = () => binding.reshape(path, value ? undefined : {});
    const toggle = make('input', { id: idOf(path, 'on'), type: 'checkbox', checked: !!value, onchange });
    const inside =
      kind === 'list'
        ? itemsOf(label, schema, path, binding)
        : optional && !value
          ? []
          : fieldsOf(schema, path, binding);
    element = make(
      'details',
      '',
      summary,
      hint,
      notes,
      optional && switchOf(`Use ${label.toLowerCase()}`, toggle),
      ...inside,
    );
    summary.classList.toggle('on', optional && !!value);
  } else {
    const input = Object.assign(
      control(schema, value, (next) => binding.set(path, next)),
      { id: idOf(path) },
    );
    input.setAttribute('aria-describedby', `${notes.id} ${hint.id}`);
    const labelled =
      kind === 'switch' ? [switchOf(label, input)] : [make('label', { htmlFor: input.id }, label), input];
    element = make('div', `field ${kind}`, ...labelled, hint, notes);
  }
  element.dataset.key = keyOf(path);
  return element;
}

/** @type {(label: string, input: HTMLElement) => HTMLElement} */
const switchOf = (label, input) => make('div', 'choices', make('label', '', label, input));

/** @type {(label: string, schema: Schema, path: Path, binding: Binding) => Child[]} */
function itemsOf(label, { items = {}, maxItems = Infinity }, path, binding) {
  const [count, one] = [binding.get(path)?.length ?? 0, label.replace(/s$/, '')];
  const onclick = () => binding.reshape([...path, count], firstValue(items));
  return [
    ...Array.from({ length: count }, (_, index) =>
      removable(`${one} ${index + 1}`, items, [...path, index], binding),
    ),
    count < maxItems && make('button', { id: idOf(path, 'add'), onclick }, `Add ${one.toLowerCase()}`),
  ];
}

/** @type {(schema: Schema, value: any, set: (value: unknown) => void) => HTMLInputElement | HTMLSelectElement} */
function control(schema, value, set) {
  const kind = kindOf(schema);
  if (kind === 'switch') {
    const box = make('input', { type: 'checkbox', checked: value ?? schema.default ?? false });
    box.onchange = () => set(box.checked);
    return box;
  }
  if (kind === 'choice') {
    const choices = (schema.enum ?? []).map(
      (choice) => new Option(labelOf(choice ?? 'choose…'), choice ?? ''),
    );
    const select = make('select', { onchange: () => set(select.value || undefined) }, ...choices);
    select.value = value ?? schema.default ?? '';
    return select;
  }
  const inputMode = kind === 'number' && (schema.minimum ?? -1) >= 0 ? 'decimal' : 'text';
  const placeholder = textOf(schema, schema.default);
  const input = make('input', {
    value: textOf(schema, value),
    placeholder,
    inputMode,
    autocomplete: 'off',
    dir: 'auto',
  });
  input.oninput = () => {
    const typed = valueOf(schema, input.value);
    const isUsable = kind !== 'json' || hasShape(schema, typed);
    input.setCustomValidity(isUsable ? '' : 'This is not used until it is a whole list, as in the example.');
    if (isUsable) set(typed);
  };
  input.onchange = () => input.reportValidity();
  return input;
}
