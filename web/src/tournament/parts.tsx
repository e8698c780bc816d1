// What a tournament's screens share: its heading, standings, tables, bracket and podium.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { StandingsRow, Table, Tournament } from '../../types/wire';
import { absoluteUrl, socketEndpoint } from '../api.js';
import { Ranking, Ticking, useTicking } from '../contest/parts.js';
import { counted, formatScore, ordinal } from '../format.js';
import { Session } from '../net/session.js';
import { LiveRoom, LiveView } from '../play/live-view.js';
import { useFrame, useModel } from '../ui/hooks.js';
import { Name, SeatMark, useModeTitle } from '../ui/labels.js';
import { Panel } from '../ui/page.js';
import { Qr } from '../ui/share.js';
import { apiPath, entryAddress } from './access.js';
import type { Feed } from './feed.js';
import { type Column, Lobbies, type Slot, lobbyLine, namesOf, podiumOf } from './rounds.js';
import {
  type Summary,
  formatLine,
  roundName,
  rulesLine,
  stageLine,
  standingNote,
  titleOf,
} from './wording.js';

/** The seat whose colour and shape each step of the podium borrows. */
const STEP_SEATS = [1, 3, 0];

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

export function Heading({ feed: { summary, progress } }: { feed: Feed }) {
  const mode = useModeTitle(summary?.mode ?? '');
  return (
    <div class="heading">
      <p class="caption">{summary && formatLine(summary, mode)}</p>
      <h1>
        <bdi>{summary ? titleOf(summary.name, mode) : 'Tournament'}</bdi>
      </h1>
      <p class="lead stage">
        <b role="status">{summary && stageLine(summary)}</b>
        <span class="none">
          <Ticking text={progress} />
        </span>
      </p>
    </div>
  );
}

export const EntryQr = ({ code }: { code: string }) => (
  <Qr text={absoluteUrl(entryAddress(code))} alt="QR code of the link to enter" />
);

interface StandingsProps {
  summary: Summary;
  rows: StandingsRow[];
  ownPlayer?: string;
  action?(row: StandingsRow, name: string): ComponentChildren;
}

/** The standings, or before the start the list of entrants. */
export function Standings({ summary, rows, ownPlayer, action }: StandingsProps) {
  const names = namesOf(rows);
  return (
    <Ranking
      class={`standings ${summary.phase}`}
      empty="Nobody has entered yet."
      rows={rows.map((row) => {
        const name = names.get(row.player) ?? row.name;
        return {
          player: row.player,
          rank: row.rank,
          who: <Name name={name} />,
          note: standingNote(row, summary),
          value: summary.phase === 'entry' ? undefined : String(row.points),
          own: row.player === ownPlayer,
          out: summary.phase === 'running' ? row.status !== 'active' : row.status === 'removed',
          action: action?.(row, name),
        };
      })}
    />
  );
}

/** The same, with their rules and their file. */
export const StandingsPanel = (props: StandingsProps) => (
  <Panel title={props.summary.phase === 'entry' ? 'Entrants' : 'Standings'}>
    <Standings {...props} />
    <div class="small-print">
      <small>{rulesLine(props.summary)}</small>
      {/* A link with a target is left to the browser. */}
      {props.summary.phase !== 'entry' && (
        <a id="csv" href={`api/${apiPath(props.summary.code)}/standings.csv`} target="_self" download>
          Download as CSV
        </a>
      )}
    </div>
  </Panel>
);

/** The first three, if anyone has earned a place. */
export function Podium({ tournament }: { tournament: Tournament }) {
  const [placed, names] = [podiumOf(tournament), namesOf(tournament.standings)];
  if (!placed.length) return null;
  return (
    <ol class="podium" aria-label="Podium">
      {placed.map(({ player, points, wins, byes }, index) => {
        const name = names.get(player) ?? '';
        return (
          <li key={player} class={`seat-${STEP_SEATS[index]}`} style={{ '--letters': name.length }}>
            <div class="standing-on">
              <SeatMark seat={STEP_SEATS[index]} />
              <Name name={name} />
              <small>
                {tournament.format === 'swiss'
                  ? counted(points, 'point')
                  : wins || !byes
                    ? counted(wins, 'win')
                    : counted(byes, 'bye')}
              </small>
            </div>
            <b class="step">{index + 1}</b>
          </li>
        );
      })}
    </ol>
  );
}

/** One match: who plays, and how it went. */
function TableCard({ drawing, table, round }: { drawing: Drawing; table: Table; round: number }) {
  const { tournament, actions, lobbies } = drawing;
  const { finished, corrected, replayed, results, players, room } = table;
  const isOn = !finished && tournament.phase === 'running';
  return (
    <div class={isOn ? 'table-card playing' : 'table-card'}>
      <p class="about">
        <span class="caption">Table {table.table}</span>
        {isOn && <LiveTag room={room} lobbies={lobbies} />}
        {!isOn && !finished && <span class="tag">not played</span>}
        {corrected && <span class="tag corrected">corrected</span>}
        {replayed && <span class="tag">replayed</span>}
      </p>
      <ul>
        {players.map((player, index) => {
          const result = results.at(index);
          const won = tournament.format === 'knockout' ? result?.advances : result?.place === 1;
          return (
            <PlayerLine
              key={player}
              drawing={drawing}
              player={player}
              class={result && (won ? 'won' : 'lost')}
            >
              {result && <small>{result.place == null ? 'forfeit' : ordinal(result.place)}</small>}
              {result?.place != null && table.id && !table.walkover && <b>{formatScore(result.score)}</b>}
            </PlayerLine>
          );
        })}
      </ul>
      {isOn && (!room || lobbies) && (
        <p class="awaited">
          {room ? <Ticking text={(now) => lobbies!.line(room, now)} /> : 'Waiting for a free room'}
        </p>
      )}
      {actions && <div class="table-actions">{actions(table, round)}</div>}
    </div>
  );
}

function LiveTag({ room, lobbies }: { room?: string | null; lobbies?: Lobbies }) {
  const state = useTicking((now) => (!room || lobbies?.line(room, now) ? 'waiting' : 'live'));
  return <span class={`tag ${state}`}>{state}</span>;
}

function PlayerLine({
  drawing,
  player,
  class: outcome = '',
  children,
}: {
  drawing: Drawing;
  player: string;
  class?: string;
  children?: ComponentChildren;
}) {
  return (
    <li class={`${outcome} ${player === drawing.ownPlayer ? 'own' : ''}`}>
      <Name name={drawing.names.get(player) ?? ''} />
      {children}
    </li>
  );
}

const ByeCard = ({ drawing, players }: { drawing: Drawing; players: string[] }) => (
  <div class="table-card bye">
    <p class="about">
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
export const ViewLinks = ({
  table,
  round,
  live,
  replays = true,
}: {
  table: Table;
  round: number;
  live: LiveRoom;
  replays?: boolean;
}) => (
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
    <div id="watching" class="card dark">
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
        <div class="table-card undecided">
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
      <div>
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
