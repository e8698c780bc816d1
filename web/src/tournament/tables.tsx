// A tournament's tables: their cards, by round or as a bracket, and watching one.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Table, Tournament } from '../../types/wire';
import { socketEndpoint } from '../api.js';
import { Ticking } from '../contest/parts.js';
import { counted, formatScore, ordinal } from '../format.js';
import { Session } from '../net/session.js';
import { LiveRoom, LiveView } from '../play/live-view.js';
import { useFrame, useModel, useTicking } from '../ui/hooks.js';
import { Name } from '../ui/labels.js';
import { Panel } from '../ui/page.js';
import { type Column, Lobbies, type Slot, lobbyLine } from './rounds.js';
import { roundName } from './wording.js';

export interface Place {
  table: Table;
  round: number;
}

/** What the parts of one screen share. */
export interface Drawing {
  tournament: Tournament;
  /** By player. */
  names: Map<string, string>;
  ownPlayer?: string;
  /** With these, a table's card says whom it waits for. */
  lobbies?: Lobbies;
  /** What can be done with a table. */
  actions?(table: Table, round: number): ComponentChildren;
}

export function useLobbies(tournament: Tournament | null) {
  const lobbies = useModel(
    () => new Lobbies((room) => new Session(socketEndpoint(), { name: '', room, spectate: true }, () => {})),
  );
  useLayoutEffect(
    () => lobbies.follow(tournament ?? { rounds: [] }, performance.now()),
    [lobbies, tournament],
  );
  useFrame((now) => lobbies.update(now));
  return lobbies;
}

export const useLiveRoom = () => useModel((changed) => new LiveRoom(socketEndpoint(), changed));

export const watchTable = (live: LiveRoom, table?: Table) =>
  live.watch(table?.room ?? null, table && `Live · table ${table.table}`);

/** One match: who plays, and how it went. */
function TableCard({ drawing, table, round }: Place & { drawing: Drawing }) {
  const { tournament, actions, lobbies } = drawing;
  const { finished, corrected, replayed, players, room } = table;
  const isOn = !finished && tournament.phase === 'running';
  return (
    <div class={`table-card stack ${isOn ? 'playing' : ''}`}>
      <p class="about row wrap">
        <span class="caption">Table {table.table}</span>
        {isOn && <LiveTag room={room} lobbies={lobbies} />}
        {!isOn && !finished && <span class="tag">not played</span>}
        {corrected && <span class="tag warn">corrected</span>}
        {replayed && <span class="tag">replayed</span>}
      </p>
      <ul>
        {players.map((player) => (
          <PlayerLine key={player} drawing={drawing} player={player} table={table} />
        ))}
      </ul>
      {isOn && (!room || lobbies) && (
        <p class="awaited">
          {room ? <Ticking text={(now) => lobbies!.line(room, now)} /> : 'Waiting for a free room'}
        </p>
      )}
      {actions && <div class="table-actions wrap">{actions(table, round)}</div>}
    </div>
  );
}

function LiveTag({ room, lobbies }: { room?: string | null; lobbies?: Lobbies }) {
  const state = useTicking((now) => (!room || lobbies?.line(room, now) ? 'waiting' : 'live'));
  return <span class={state === 'live' ? 'tag good' : 'tag warn'}>{state}</span>;
}

function PlayerLine({ drawing, player, table }: { drawing: Drawing; player: string; table?: Table }) {
  const result = table?.results.find((each) => each.player === player);
  const won = drawing.tournament.format === 'knockout' ? result?.advances : result?.place === 1;
  return (
    <li class={`${result ? (won ? 'won' : 'lost') : ''} ${player === drawing.ownPlayer ? 'own' : ''}`}>
      <Name name={drawing.names.get(player) ?? ''} />
      {result && <small>{result.place == null ? 'forfeit' : ordinal(result.place)}</small>}
      {result?.place != null && table?.id && !table.walkover && <b>{formatScore(result.score)}</b>}
    </li>
  );
}

const ByeCard = ({ drawing, players }: { drawing: Drawing; players: string[] }) => (
  <div class="table-card bye stack">
    <p class="about row wrap">
      <span class="caption">Bye</span>
    </p>
    <ul>
      {players.map((player) => (
        <PlayerLine key={player} drawing={drawing} player={player} />
      ))}
    </ul>
  </div>
);

export const tableLabel = (label: string, { table }: Table, round: number) =>
  `${label}: round ${round}, table ${table}`;

/** Watch, for a table that is being played, and Replay for one that was. That opens a new tab, so this page stays. */
export const ViewLinks = ({ table, round, live, replays }: Place & { live: LiveRoom; replays: boolean }) => (
  <>
    {table.room && (
      <button
        class="link"
        aria-label={tableLabel('Watch', table, round)}
        onClick={() => watchTable(live, table)}
      >
        Watch
      </button>
    )}
    {replays && table.id && !table.walkover && (
      <a
        href={`?replay=${encodeURIComponent(table.id)}`}
        target="_blank"
        aria-label={tableLabel('Replay', table, round)}
      >
        Replay
      </a>
    )}
  </>
);

/** Shows a table's match within a page, so that its reader misses nothing else. It closes when the match ends. */
export function WatchCard({ live }: { live: LiveRoom }) {
  const stop = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    stop.current?.focus({ preventScroll: true });
    stop.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [live.room]);
  useFrame((now) => live.isStale(now) && live.isOver && live.watch(null));
  if (!live.room) return null;
  return (
    <div id="watching" class="card dark stack">
      <LiveView live={live} otherwise={() => ''} describeLobby={lobbyLine} />
      <button ref={stop} onClick={() => live.watch(null)}>
        Stop watching
      </button>
    </div>
  );
}

export function RoundCards({ drawing, round }: { drawing: Drawing; round: number }) {
  const { matches, byes } = drawing.tournament.rounds[round - 1];
  return (
    <div class="table-cards">
      {matches.map((table) => (
        <TableCard key={`${round} ${table.table}`} drawing={drawing} table={table} round={round} />
      ))}
      {byes.length > 0 && <ByeCard drawing={drawing} players={byes} />}
    </div>
  );
}

/** The first `count` rounds, the newest on top. One that the reader has opened or closed stays so. */
export function RoundList({
  drawing,
  count,
  allOpen,
}: {
  drawing: Drawing;
  count: number;
  allOpen?: boolean;
}) {
  const { tournament } = drawing;
  const [chosen, setChosen] = useState<Record<number, boolean>>({});
  return (
    <Panel title="Matches">
      <div class="rounds">
        {Array.from({ length: count }, (_, index) => count - index).map((round) => {
          const open = chosen[round] ?? (allOpen || round === tournament.rounds.length);
          function toggle(click: Event) {
            click.preventDefault();
            setChosen({ ...chosen, [round]: !open });
          }
          return (
            <details key={round} open={open}>
              <summary onClick={toggle}>
                <b>{roundName(tournament, round)}</b>{' '}
                <small>{counted(tournament.rounds[round - 1].matches.length, 'match', 'matches')}</small>
              </summary>
              {/* A large tournament has thousands of cards, so those of a closed round are not made. */}
              {open && <RoundCards drawing={drawing} round={round} />}
            </details>
          );
        })}
      </div>
    </Panel>
  );
}

/** Some rounds of a knockout, side by side where there is room. */
export function Bracket({ drawing, columns }: { drawing: Drawing; columns: Column[] }) {
  function card(slot: Slot, round: number) {
    if (!slot)
      return (
        <div class="table-card undecided stack">
          <small>To be decided</small>
        </div>
      );
    return 'bye' in slot ? (
      <ByeCard drawing={drawing} players={[slot.bye]} />
    ) : (
      <TableCard drawing={drawing} table={slot} round={round} />
    );
  }
  return (
    <div class="bracket">
      <div class="stack">
        {columns.map(({ round, slots, branches }, index) => (
          <div key={round} class={branches && index < columns.length - 1 ? 'branches' : ''}>
            <h2 class="caption">{roundName(drawing.tournament, round)}</h2>
            <ol>
              {slots.map((slot, place) => (
                <li key={place}>{card(slot, round)}</li>
              ))}
            </ol>
          </div>
        ))}
      </div>
    </div>
  );
}
