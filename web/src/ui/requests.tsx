// How every screen talks to the server: an action that the user asks for, and data that is loaded or polled.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf, requestJson } from '../api.js';
import { useInterval, useIsMounted, useLatest } from './hooks.js';
import { type Question, ask } from './modal.js';
import { toast } from './notices.js';

/** Two taps that are closer than this, in time and in place, are one double tap. */
const DOUBLE_TAP = { ms: 400, pixels: 24 };

const RETRY_MS = 2000;

let lastTap: MouseEvent | null = null;
let guardedTap: MouseEvent | null = null;

/** Swallows the second half of a double tap, as a quick answer may have put another control under the finger. */
export function ignoreSecondTap() {
  guardedTap = lastTap;
}

function noteTap(tap: MouseEvent) {
  // A click with no count comes from a key, a gamepad or a screen reader, so what it sends began with no tap.
  if (!tap.detail) return void (lastTap = null);
  const first = guardedTap;
  const isSecond =
    first &&
    tap.timeStamp - first.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(tap.clientX - first.clientX, tap.clientY - first.clientY) < DOUBLE_TAP.pixels;
  if (!isSecond) return void (lastTap = tap);
  tap.preventDefault();
  tap.stopImmediatePropagation();
}
addEventListener('click', noteTap, true);

interface ActionOptions {
  /** Asked first. */
  question?: Question | false | null;
  /** A failure becomes `error`, for the caller to show. Otherwise it is a toast. */
  inline?: boolean;
}

export function useAction<Args extends unknown[]>(
  work: (...args: Args) => unknown,
  { question, inline }: ActionOptions = {},
) {
  const [state, setState] = useState({ busy: false, error: null as string | null });
  const inFlight = useRef(false);
  const isMounted = useIsMounted();
  const latest = useLatest(work);

  /** It does nothing while an earlier run is in flight, and never rejects. */
  async function run(...args: Args) {
    if (inFlight.current) return;
    inFlight.current = true;
    ignoreSecondTap();
    let error: string | null = null;
    try {
      if (question && !(await ask(question))) return void (guardedTap = null);
      ignoreSecondTap();
      setState({ busy: true, error });
      await latest.current(...args);
    } catch (failure) {
      guardedTap = null;
      if (inline && isMounted.current) error = messageOf(failure);
      else toast(messageOf(failure));
    } finally {
      inFlight.current = false;
      setState({ busy: false, error });
    }
  }
  return { ...state, run };
}

type ActionProps<Tag extends 'button' | 'form', Args extends unknown[]> = Omit<
  ComponentProps<Tag>,
  'action'
> &
  Pick<ActionOptions, 'question'> & { action: (...args: Args) => unknown };

/** It is never disabled while it waits, because a disabled button loses the focus. */
export function ActionButton({ action, question, ...props }: ActionProps<'button', []>) {
  const { run, busy } = useAction(action, { question });
  return <button type="button" {...(props as object)} aria-busy={busy || undefined} onClick={() => run()} />;
}

export type Values = Record<string, string>;

/** The values of a form's named fields, trimmed. */
export function valuesOf(submit: SubmitEvent): Values {
  submit.preventDefault();
  const fields = new FormData(submit.target as HTMLFormElement);
  return Object.fromEntries([...fields].map(([name, value]) => [name, String(value).trim()]));
}

/** A form that shows its own failure, and keeps what was typed. */
export function Form({ action, question, children, ...props }: ActionProps<'form', [values: Values]>) {
  const { run, busy, error } = useAction(action, { question, inline: true });
  return (
    <form {...(props as object)} aria-busy={busy || undefined} onSubmit={(submit) => run(valuesOf(submit))}>
      {children}
      <Problem error={error} />
    </form>
  );
}

export function Problem({ error }: { error: string | null | undefined }) {
  return error ? (
    <p class="error" role="alert">
      {error}
    </p>
  ) : null;
}

export interface Data<T> {
  /** The last answer. It stays through a reload and a failure. */
  value: T | undefined;
  /** Why the newest request failed, if it did. */
  error: Error | null;
  reload(): void;
}

/**
 * Loads again when `deps` change, and then forgets the last answer. Only the newest request counts. `everyMs` runs
 * from one answer to the next request, and a hidden tab does not poll.
 */
export function useData<T>(load: () => Promise<T>, deps: unknown[], everyMs?: number): Data<T> {
  const latest = useLatest(load);
  const [state, setState] = useState<{ deps: unknown[]; value?: T; error?: Error }>({ deps });
  const reload = useRef(() => {});
  const isFor = (other: unknown[]) => other.every((dep, index) => Object.is(dep, deps[index]));

  useLayoutEffect(() => {
    const done = new AbortController();
    let [newest, timer] = [0, 0];
    const poll = () => document.hidden || fetchNow();
    async function fetchNow() {
      clearTimeout(timer);
      const request = ++newest;
      const outcome = await (async () => ({ value: await latest.current(), error: undefined }))().catch(
        (failure) => ({ error: failure instanceof Error ? failure : new Error(String(failure)) }),
      );
      if (request !== newest || done.signal.aborted) return;
      setState((before) => ({ ...(isFor(before.deps) && before), deps, ...outcome }));
      if (everyMs) timer = setTimeout(poll, everyMs);
    }
    if (everyMs) document.addEventListener('visibilitychange', poll, { signal: done.signal });
    reload.current = () => done.signal.aborted || fetchNow();
    fetchNow();
    return () => {
      done.abort();
      clearTimeout(timer);
    };
    // eslint-disable-next-line react-hooks/exhaustive-deps -- They are the caller's.
  }, [everyMs, ...deps]);

  const { value, error = null } = isFor(state.deps) ? state : {};
  return { value, error, reload: () => void reload.current() };
}

export const useJson = <T,>(path: string, everyMs?: number) =>
  useData(() => requestJson<T>(path), [path], everyMs);

/** Fetches a part that a screen can begin without, once it is wanted. A failure is tried again. */
export function useChunk<Exports>(isWanted: boolean, load: () => Promise<Exports>) {
  const { value, error, reload } = useData(async () => (isWanted ? load() : undefined), [isWanted]);
  useInterval(reload, error && RETRY_MS);
  return value;
}

/** Shows data once it has come. Until then it says that it is loading, or why it failed, with another try. */
export function Loaded<T>({ data, children }: { data: Data<T>; children: (value: T) => ComponentChildren }) {
  if (data.value !== undefined) return <>{children(data.value)}</>;
  if (!data.error) return <p class="none">Loading…</p>;
  return (
    <div class="prompt">
      <Problem error={data.error.message} />
      <button type="button" onClick={data.reload}>
        Try again
      </button>
    </div>
  );
}
