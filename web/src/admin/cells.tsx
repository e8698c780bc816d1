// What tables' cells hold: tags, times, and the links that name players, modes and rooms.

import type { ComponentChildren } from 'preact';
import { DRAFT_ID, isSharedId } from '../modes.js';
import { type Query, addressOf } from './api.js';
import { formatMoment } from './figures.js';
import { useFresh } from './parts.js';

/** Enough of an id to tell it by. */
const SHORT_ID = 8;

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
