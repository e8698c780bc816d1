// What the console's pages share: fresh data, actions, and the links that name players, modes and rooms.

import { type ComponentChildren, createContext } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import { DRAFT_ID, isSharedId } from '../modes.js';
import { FormDialog, TextField } from '../ui/form-dialog.js';
import { Choice, Choices } from '../ui/dialog.js';
import { useData } from '../ui/requests.js';
import { type Client, type Query, addressOf } from './api.js';
import { formatMoment } from './figures.js';

const MOST_REASON_CHARACTERS = 200;
/** Enough of an id to tell it by. */
const SHORT_ID = 8;

export interface Action {
  /** On its buttons. */
  verb: string;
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
  const { value, error, reload } = useData(async () => ({ answer: await load(client), epoch }), [], {
    everyMs,
  });
  const asked = useRef(epoch);
  useLayoutEffect(() => {
    if (asked.current !== epoch) reload();
    asked.current = epoch;
  });
  return { answer: value?.answer, epoch: value?.epoch, problem: error?.message };
}

export function ActionButton({ action, label = action.verb }: { action: Action; label?: string }) {
  const { begin } = useContext(OperatorContext);
  return (
    <button aria-label={action.subject ? `${label}: ${action.subject}` : label} onClick={() => begin(action)}>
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

export const Tag = ({ tone, children }: { tone?: 'good' | 'warn' | 'bad'; children: string }) => (
  <span class={`tag ${tone ?? ''}`}>{children}</span>
);

export const Moment = ({ ms }: { ms: number }) => <time>{formatMoment(ms)}</time>;

export const Link = ({ to, query, children }: { to: string; query?: Query; children: ComponentChildren }) => (
  <a href={addressOf(to, query)}>{children}</a>
);

export const RoomLink = ({ code }: { code: string }) => (
  <Link to="room" query={{ code }}>
    <code>{code}</code>
  </Link>
);

/** The name that is given, or else the one in the records. Undefined until that is known, and null if there is none. */
export function useName(list: 'players' | 'modes', id: string | null | undefined, given?: string | null) {
  const wanted = given ? null : id;
  const { answer } = useFresh(
    async (client) => (wanted ? client.nameOf(list, wanted) : null),
    undefined,
    `${wanted}`,
  );
  return given || answer;
}

/** A name, or what stands for one that the records lack. */
function Named({ id, name, unnamed }: { id: string; name: string | null | undefined; unnamed: string }) {
  if (name) return <bdi>{name}</bdi>;
  return (
    <>
      {name === null && `${unnamed} `}
      <code>{id.slice(0, SHORT_ID)}</code>
    </>
  );
}

/** Leads to the player's page. A guest or a bot has none. */
export function PlayerLink({ player, name }: { player?: string | null; name?: string | null }) {
  const known = useName('players', player, name);
  if (!player) return <bdi>{name || '–'}</bdi>;
  return (
    <Link to="player" query={{ id: player }}>
      <Named id={player} name={known} unnamed="Unnamed player" />
    </Link>
  );
}

/** A shared mode goes by its title, which leads to its page. */
export function ModeLink({ mode, title }: { mode: string; title?: string }) {
  const isShared = isSharedId(mode) && mode !== DRAFT_ID;
  const known = useName('modes', isShared ? mode : null, title);
  if (!isShared) return <>{mode === DRAFT_ID ? 'custom' : mode}</>;
  return (
    <Link to="mode" query={{ id: mode }}>
      <Named id={mode} name={known} unnamed="Removed mode" />
    </Link>
  );
}
