// What the console's pages share: fresh data, and the actions that ask before they are done.

import { type ComponentChildren, createContext } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { FormDialog, TextField } from '../ui/form-dialog.js';
import { Choice, Choices } from '../ui/dialog.js';
import { useData } from '../ui/requests.js';
import type { Client } from './api.js';

const MOST_REASON_CHARACTERS = 200;

export interface Action {
  verb: string;
  /** On its button, where the verb would not say enough. */
  label?: string;
  /** What it is done to. With the verb, it makes the question. */
  subject: string;
  /** What will happen. */
  text: string;
  done: string;
  /** On the dialog's button, where the verb could be taken for closing the dialog. */
  confirm?: string;
  /** It cannot be undone. */
  final?: boolean;
  /** To the players whom it concerns. */
  reasonIsShown?: boolean;
  fields?: ComponentChildren;
  /** The method, and the parts of the path. */
  route: ['POST' | 'DELETE', ...(string | number)[]];
  /** Besides the reason. */
  body?(values: Record<string, string>): object;
}

export interface Operator {
  client: Client;
  /** How many actions the server has done for this page. */
  actions: number;
  /** Opens the action's dialog. */
  begin(action: Action): void;
}

export const OperatorContext = createContext<Operator>(null!);

export interface PageProps {
  query: Record<string, string>;
}

/**
 * Keeps an answer fresh, and fetches it at once after an action or a change of `asking`. The `epoch` changes with the
 * first answer after either, which is when the operator expects rows to move.
 */
export function useFresh<T>(load: (client: Client) => Promise<T>, everyMs?: number, asking = '') {
  const { client, actions } = useContext(OperatorContext);
  const epoch = `${actions} ${asking}`;
  const { value, error, reload } = useData(async () => ({ answer: await load(client), epoch }), [], everyMs);
  const asked = useRef(epoch);
  useLayoutEffect(() => {
    if (asked.current !== epoch) reload();
    asked.current = epoch;
  });
  return { answer: value?.answer, epoch: value?.epoch, problem: error?.message };
}

export function ActionButton({ action }: { action: Action }) {
  const { verb, subject, label = verb } = action;
  const { begin } = useContext(OperatorContext);
  return (
    <button aria-label={subject ? `${label}: ${subject}` : label} onClick={() => begin(action)}>
      {label}
    </button>
  );
}

export function ActionDialog({
  action,
  onDone,
  onClose,
}: {
  action: Action;
  onDone(): void;
  onClose(): void;
}) {
  const { client } = useContext(OperatorContext);
  const { verb, subject, text, done, confirm = verb, final, reasonIsShown, fields, body } = action;
  const [method, ...path] = action.route;
  async function send(values: Record<string, string>) {
    await client.act(method, path, { ...body?.(values), reason: values.reason });
    onDone();
    return done;
  }
  return (
    <FormDialog title={subject ? `${verb} ${subject}?` : verb} {...{ text, confirm, final, send, onClose }}>
      {fields}
      <TextField
        label={reasonIsShown ? 'Reason, which they will see' : 'Reason, for the audit log'}
        name="reason"
        maxLength={MOST_REASON_CHARACTERS}
        placeholder="Optional"
      />
    </FormDialog>
  );
}

/** Offers spans of time, by label, under the name `seconds`. The second is chosen at first, and null is for good. */
export const SpanField = ({ spans }: { spans: Record<string, number | null> }) => (
  <Choices legend="For how long">
    {Object.entries(spans).map(([label, seconds], index) => (
      <Choice key={label} name="seconds" value={String(seconds ?? '')} defaultChecked={index === 1}>
        {label}
      </Choice>
    ))}
  </Choices>
);

export const Header = ({ title, children }: { title: ComponentChildren; children?: ComponentChildren }) => (
  <header>
    <h1 class="grow">{title}</h1>
    {children}
  </header>
);

/** It has its line even when empty, so that a failure moves nothing. */
export const ProblemLine = ({ text }: { text?: string }) => (
  <p class="error problem" role="alert">
    {text}
  </p>
);
