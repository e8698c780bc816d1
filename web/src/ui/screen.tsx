// The frame of every screen, and the two screens that any route may show: waiting, and a failure.

import type { CSSProperties, ComponentChildren, VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { request } from '../api.js';
import type { Failure } from '../net/connection.js';
import { siteName } from '../site.js';
import { Marks } from './labels.js';
import { closeDialogs } from './modal.js';
import { useData } from './requests.js';

interface ScreenProps {
  id: string;
  /** For the browser's tab, and for screen readers unless there is a `label`. */
  title?: string;
  label?: string;
  class?: string;
  style?: CSSProperties;
  children?: ComponentChildren;
}

/** Fills the window. When it appears, the focus goes to its element with `data-first`, or else to itself. */
export function Screen({ title, label = title, ...props }: ScreenProps) {
  const { id } = props;
  useLayoutEffect(() => {
    document.title = (title ? `${title} · ` : '') + (siteName ?? 'brickpong');
  }, [title]);
  useLayoutEffect(() => {
    document.body.dataset.screen = id;
    scrollTo(0, 0);
    const screen = document.getElementById(id);
    (screen?.querySelector<HTMLElement>('[data-first]') ?? screen)?.focus({ preventScroll: true });
    // A question is about the screen that it was asked on.
    return closeDialogs;
  }, [id]);
  return <section {...props} tabIndex={-1} aria-label={label} />;
}

export const Waiting = ({ children }: { children?: ComponentChildren }) => (
  <Screen id="waiting" class="notice stack" label="Connecting">
    <Marks how="busy" />
    <h1 class="lead">One moment…</h1>
    <a href="./">Cancel</a>
    {children}
  </Screen>
);

type Cause = Failure['code'] | 'no_tournament' | 'no_play';
type Step = 'again' | 'back' | 'watch' | 'play';

/** A title, and the next steps, the best first. */
const ADVICE: Partial<Record<Cause, [string, ...Step[]]>> = {
  room_not_found: ['No such room', 'play'],
  room_full: ['That room is full', 'watch', 'play'],
  spectators_full: ['No place left to watch from', 'again', 'play'],
  bad_token: ['Your seat was given up', 'again', 'play'],
  kicked: ['You were sent out', 'play'],
  banned: ['You are banned'],
  room_locked: ['That room is locked', 'again', 'play'],
  replaced: ['Playing in another tab', 'back'],
  room_closed: ['The room has closed', 'play'],
  room_crashed: ['The room broke down', 'play'],
  not_found: ['No replay to show', 'again', 'play'],
  no_play: ['Nothing to watch'],
  no_tournament: ['No such tournament'],
  unsupported_protocol: ['This page is out of date'],
  unreachable: ['No connection', 'again'],
  never_opened: ['No connection', 'again'],
};
const PROXY_ADVICE =
  'The server answers, but its WebSocket does not open. The likely cause is a proxy or firewall that does not ' +
  'pass WebSockets on. Try another network, or tell whoever runs the server.';

interface FailureProps {
  failure: { code: Cause; message: string };
  room?: string | null;
  watching?: boolean;
  children?: ComponentChildren;
}

/** Gives the cause, and links to what can be done next. */
export function FailureScreen({ failure: { code, message }, room, watching, children }: FailureProps) {
  // A script cannot see why an upgrade failed. If plain HTTP gets through, something on the way is the cause.
  const isBlocked = useData(async () => code === 'never_opened' && request('modes'), [code]).value;
  const [title, ...steps] = ADVICE[code] ?? ['That did not work', 'again'];
  const same = room ? `?${watching ? 'watch' : 'room'}=${room}` : location.search || '?play';
  const links = {
    again: ['Try again', same],
    back: ['Play here instead', same],
    watch: ['Watch it', `?watch=${room}`],
    play: ['Play a quick match', '?play'],
  };
  return (
    <Screen id="failure" class="notice stack" label={title}>
      <Marks how="fallen" />
      <h1>{isBlocked ? 'The game is blocked' : title}</h1>
      <p id="failure-why" class="lead" role="alert">
        {isBlocked ? PROXY_ADVICE : message}
      </p>
      {children}
      <div class="row wrap">
        {[...steps.map((step) => links[step]), ['Front page', './']].map(([label, href], index) => (
          <a
            key={label}
            class={index || children ? 'button' : 'button primary'}
            href={href}
            data-first={index ? undefined : ''}
            // Any other link is followed within this page, and this one must fetch a new one.
            target={code === 'unsupported_protocol' ? '_self' : undefined}
          >
            {label}
          </a>
        ))}
      </div>
    </Screen>
  );
}

/** A screen whose code is fetched on first use. */
export function Fetched<Exports>({
  chunk,
  show,
}: {
  chunk: () => Promise<Exports>;
  show: (exports: Exports) => VNode;
}) {
  const { value, error } = useData(chunk, []);
  if (value) return show(value);
  return error ? <FailureScreen failure={{ code: 'unreachable', message: error.message }} /> : <Waiting />;
}
