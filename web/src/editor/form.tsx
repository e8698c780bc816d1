// The forms for a draft's rules and levels. They are built from the JSON Schema, and know no rule by name.

import type { ComponentProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ModeFile, Path, Schema } from '../../types/editor';
import { Choice } from '../ui/dialog.js';
import type { Bench } from './bench.js';
import type { Draft } from './draft.js';
import { isSameName, levelName, levelsOf, moveLevel, removeLevel, renameLevel } from './levels.js';
import {
  hasShape,
  isEqual,
  isWithin,
  keyOf,
  kindOf,
  labelOf,
  textOf,
  typesOf,
  valueAt,
  valueOf,
  withValue,
} from './values.js';

/** The order of a table's fields. Those that fold come last. */
const ORDER = ['choice', 'switch', 'text', 'numbers', 'number', 'json', 'list', 'table'];
const NOT_A_LIST = 'This is not used until it is a whole list, as in the example.';

interface Field {
  label: string;
  schema: Schema;
  path: Path;
  value: unknown;
  /** The author added it to a list or a table, and may remove it. */
  isItem: boolean;
  inner: Field[];
}

const isOptional = (schema: Schema) => kindOf(schema) === 'table' && typesOf(schema).includes('null');
const singular = (label: string) => label.replace(/s$/, '');
const idOf = (path: Path, part = 'field') => `${part}-${encodeURIComponent(keyOf(path))}`;

function fieldOf(label: string, schema: Schema, path: Path, value: unknown, isItem = false): Field {
  const { properties = {}, additionalProperties: others, items = {} } = schema;
  const at = (step: Path[number], label: string, schema: Schema, isItem?: boolean) =>
    fieldOf(label, schema, [...path, step], valueAt(value, [step]), isItem);
  const inner: Field[] = [];
  if (kindOf(schema) === 'list' && Array.isArray(value))
    inner.push(...value.map((_, index) => at(index, `${singular(label)} ${index + 1}`, items, true)));
  if (kindOf(schema) === 'table' && (value || !isOptional(schema))) {
    const rank = (field: Field) => ORDER.indexOf(kindOf(field.schema));
    inner.push(...Object.entries(properties).map(([key, each]) => at(key, labelOf(key), each)));
    inner.sort((a, b) => rank(a) - rank(b));
    const added = Object.keys(value ?? {}).filter((key) => !Object.hasOwn(properties, key));
    if (typeof others === 'object') inner.push(...added.map((key) => at(key, key, others, true)));
  }
  return { label, schema, path, value, isItem, inner };
}

/** The fields of the rules, or of a level, without those that the editor sets in some other way. */
export function fieldsOf(schema: Schema, file: ModeFile, level: number | null) {
  const [table, path, elsewhere] =
    level == null
      ? [schema, [], ['levels', 'name', 'version']]
      : [schema.properties?.levels.items ?? {}, ['levels', level], ['name', 'map']];
  const { inner } = fieldOf('', table, path, valueAt(file, path) ?? {});
  return inner.filter((field) => !elsewhere.includes(String(field.path.at(-1))));
}

/** The innermost field that a fault's key lies in. */
export function fieldFor(fields: Field[], key: string): Field | undefined {
  const field = fields.find(({ path }) => isWithin(key, keyOf(path)));
  return field && (fieldFor(field.inner, key) ?? field);
}

/** Unfolds a field, and gives it the focus. */
export function focusField({ path }: Field) {
  const control = document.getElementById(idOf(path));
  for (const fold of document.querySelectorAll('details')) fold.open ||= fold.contains(control);
  control?.focus({ preventScroll: true });
  control?.scrollIntoView({ block: 'center' });
}

/** A message of the server's or a description in the schema, with what stands between backticks set as code. */
export const CodeText = ({ text }: { text: string }) => (
  <>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

/**
 * Keeps what was typed, such as `0,` or a trailing space, for as long as the draft holds the `value` that the typing
 * left it with. After any other change, such as an undo, there is none.
 */
export function useTyped(value: unknown) {
  const [typed, setTyped] = useState<{ text: string; value: unknown; refusal?: string } | null>(null);
  return [typed && isEqual(typed.value, value) ? typed : null, setTyped] as const;
}

export const TextInput = ({
  onText,
  ...props
}: ComponentProps<'input'> & { onText: (text: string, input: HTMLInputElement) => void }) => (
  <input
    autocomplete="off"
    dir="auto"
    {...(props as object)}
    onInput={({ currentTarget }) => onText(currentTarget.value, currentTarget)}
  />
);

/** What each field of a form is given. */
interface Binding {
  draft: Draft;
  fields: Field[];
  set(path: Path, value: unknown): void;
  /** For a change that adds or removes fields. */
  reshape(path: Path, value: unknown): void;
}
type FieldProps = { field: Field; form: Binding };

/** The rules, or with `level` that level's own. */
export function Fields({ bench: { draft, schema }, level = null }: { bench: Bench; level?: number | null }) {
  const file = draft.revision.file ?? {};
  const fields = fieldsOf(schema, file, level);
  /** The key of what has just been added or removed. */
  const reshaped = useRef<string | null>(null);
  useLayoutEffect(() => {
    const field = reshaped.current != null && fieldFor(fields, reshaped.current);
    reshaped.current = null;
    if (field) focusField(field);
  });
  const form: Binding = {
    draft,
    fields,
    set: (path, value) => draft.setFile(withValue(file, path, value), keyOf(path)),
    reshape(path, value) {
      const [next, outer] = [withValue(file, path, value), path.slice(0, -1)];
      const isEmptied = isEqual(valueAt(next, outer), []) && typeof path.at(-1) === 'number';
      reshaped.current = keyOf(path);
      draft.setFile(isEmptied ? withValue(next, outer, undefined) : next);
    },
  };
  return (
    <div class="form" inert={!draft.file}>
      {fields.map((field) => (
        <FieldView key={keyOf(field.path)} field={field} form={form} />
      ))}
    </div>
  );
}

function FieldView({ field, form }: FieldProps) {
  const { label, schema, path, value, isItem } = field;
  const { faults, warnings } = form.draft;
  const kind = kindOf(schema);
  const own = [...faults, ...warnings].filter(({ key }) => fieldFor(form.fields, key) === field);
  const isFaulty = faults.includes(own[0]);
  const marks = { 'data-key': keyOf(path), 'data-finding': isFaulty ? 'fault' : own.length ? 'warning' : '' };
  const range =
    schema.maximum != null && schema.minimum != null ? ` (${schema.minimum} to ${schema.maximum})` : '';
  const notes = (
    <>
      <small id={idOf(path, 'hint')}>
        <CodeText text={`${schema.description ?? ''}${range}`} />
      </small>
      <p id={idOf(path, 'notes')} class="notes">
        {own.length > 0 && own.map(({ message }) => message).join('\n')}
      </p>
    </>
  );
  const remove = isItem && (
    <button class="link" onClick={() => form.reshape(path, undefined)}>
      Remove {label}
    </button>
  );
  if (kind !== 'table' && kind !== 'list') {
    return (
      <div class={`field stack ${kind}`} {...marks}>
        {kind !== 'switch' && <label for={idOf(path)}>{label}</label>}
        <Control field={field} form={form} isFaulty={isFaulty} />
        {notes}
        {remove}
      </div>
    );
  }
  const optional = isOptional(schema);
  const name = isItem && Object.values(value ?? {}).find((each) => typeof each === 'string');
  const state = optional ? (value ? 'on' : 'off') : kind === 'list' ? String(field.inner.length) : name;
  return (
    <details {...marks}>
      <summary id={idOf(path)} class="row wrap">
        <b>{label}</b>
        {state && <span class={optional && value ? 'tag good' : 'tag'}>{state}</span>}
      </summary>
      {notes}
      {optional && (
        <div class="choices">
          <Choice
            type="checkbox"
            checked={!!value}
            onChange={() =>
              form.draft.setFile(withValue(form.draft.file ?? {}, path, value ? undefined : {}))
            }
          >
            Use {label.toLowerCase()}
          </Choice>
        </div>
      )}
      {field.inner.map((inner) => (
        <FieldView key={keyOf(inner.path)} field={inner} form={form} />
      ))}
      {(!optional || !!value) && <Adder field={field} form={form} />}
      {remove}
    </details>
  );
}

/** Adds an item to a list, or a key to a table that takes any. */
function Adder({ field: { label, schema, path, value, inner }, form }: FieldProps) {
  const { items, maxItems = Infinity, additionalProperties: others } = schema;
  const [name, setName] = useState('');
  if (items && inner.length < maxItems) {
    const add = () => form.reshape([...path, inner.length], firstValue(items));
    return <button onClick={add}>Add {singular(label).toLowerCase()}</button>;
  }
  if (typeof others !== 'object') return null;
  const add = (submit: Event) => {
    submit.preventDefault();
    const key = name.trim();
    if (key) form.reshape([...path, key], valueAt(value, [key]) ?? firstValue(others));
    setName('');
  };
  return (
    <form class="row joined" onSubmit={add}>
      <TextInput aria-label="New key" placeholder="New key" value={name} onText={setName} />
      <button>Add</button>
    </form>
  );
}

function firstValue(schema: Schema) {
  const usual = { table: {}, list: [], json: [], text: '', switch: false, choice: schema.enum?.[0] };
  return { ...usual, number: 0, numbers: 1 }[kindOf(schema)];
}

function Control({
  field: { label, schema, path, value },
  form,
  isFaulty,
}: FieldProps & { isFaulty: boolean }) {
  const [typed, setTyped] = useTyped(value);
  const [kind, id] = [kindOf(schema), idOf(path)];
  const shared = {
    id,
    'aria-describedby': `${idOf(path, 'notes')} ${idOf(path, 'hint')}`,
    'aria-invalid': isFaulty,
  };
  useLayoutEffect(() => {
    (document.getElementById(id) as HTMLInputElement | null)?.setCustomValidity(typed?.refusal ?? '');
  }, [id, typed]);
  // An emptied item of a list keeps its place.
  const kept = (next: unknown) => (typeof path.at(-1) === 'number' ? (next ?? '') : next);

  if (kind === 'switch') {
    const checked = !!(value ?? schema.default);
    return (
      <div class="choices">
        <Choice {...shared} type="checkbox" checked={checked} onChange={() => form.set(path, !checked)}>
          {label}
        </Choice>
      </div>
    );
  }
  if (kind === 'choice') {
    return (
      <select
        {...shared}
        value={String(value ?? schema.default ?? '')}
        onChange={({ currentTarget }) => form.set(path, kept(currentTarget.value || undefined))}
      >
        {schema.enum?.map((choice) => (
          <option key={choice ?? ''} value={choice ?? ''}>
            {labelOf(choice ?? 'choose…')}
          </option>
        ))}
      </select>
    );
  }
  function type(text: string) {
    const next = kept(valueOf(schema, text));
    if (kind === 'json' && !hasShape(schema, next)) return setTyped({ text, value, refusal: NOT_A_LIST });
    setTyped({ text, value: next });
    form.set(path, next);
  }
  return (
    <TextInput
      {...shared}
      value={typed?.text ?? textOf(schema, value)}
      placeholder={textOf(schema, schema.default)}
      inputMode={kind === 'number' && (schema.minimum ?? -1) >= 0 ? 'decimal' : 'text'}
      onText={type}
      onChange={({ currentTarget }) => currentTarget.reportValidity()}
    />
  );
}

/** The name, place and legend of the level that is shown. */
export function LevelPane({ bench }: { bench: Bench }) {
  const { draft, subject } = bench;
  const { file, level } = subject;
  const count = levelsOf(file).length;
  function edit(next: ModeFile, shown: number) {
    draft.setFile(next);
    bench.choose({ level: shown });
  }
  const move = (to: number) => edit(moveLevel(file, level, to), to);
  return (
    <div class="stack" inert={!draft.file}>
      <LevelName key={level} bench={bench} />
      <div class="row wrap">
        <button disabled={level === 0} onClick={() => move(level - 1)}>
          Move earlier
        </button>
        <button disabled={level === count - 1} onClick={() => move(level + 1)}>
          Move later
        </button>
        <button disabled={count === 1} onClick={() => edit(removeLevel(file, level), level)}>
          Remove level
        </button>
      </div>
      <Fields bench={bench} level={level} />
    </div>
  );
}

/** Each key renames the level, because on a phone a tap on another level does not end the typing first. */
function LevelName({ bench: { draft, schema, subject } }: { bench: Bench }) {
  const { file, level } = subject;
  const name = levelName(file, level);
  const [typed, setTyped] = useTyped(name);
  function type(text: string) {
    const next = text.trim();
    // Two levels of one name would have their exits and targets mixed up for good.
    const isTaken = levelsOf(file).some(
      (_, each) => each !== level && isSameName(levelName(file, each), next),
    );
    const refusal = isTaken ? 'Another level has that name.' : next ? undefined : 'A level needs a name.';
    setTyped({ text, value: refusal ? name : next, refusal });
    if (!refusal) draft.setFile(renameLevel(file, level, next), `the name of level ${level}`);
  }
  return (
    <div class="form">
      <div class="field stack">
        <label for="level-name">Level name</label>
        <TextInput
          id="level-name"
          maxLength={schema.properties?.levels.items?.properties?.name.maxLength}
          value={typed?.text ?? name}
          onText={type}
        />
        <p class="notes" role="alert">
          {typed?.refusal}
        </p>
      </div>
    </div>
  );
}
