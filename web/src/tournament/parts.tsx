// What a tournament's screens share: its heading, standings and podium.

import type { ComponentChildren } from 'preact';
import type { StandingsRow, Tournament } from '../../types/wire';
import { absoluteUrl } from '../api.js';
import { Ranking, Ticking } from '../contest/parts.js';
import { counted } from '../format.js';
import { Name, SeatMark, useModeTitle } from '../ui/labels.js';
import { Panel } from '../ui/page.js';
import { Qr } from '../ui/share.js';
import { csvAddress, entryAddress } from './access.js';
import type { Feed } from './feed.js';
import { lastSeatOf, namesOf } from './rounds.js';
import {
  NO_WINNER,
  type Summary,
  formatLine,
  rulesLine,
  stageLine,
  standingNote,
  titleOf,
} from './wording.js';

export function Heading({ feed: { summary, progress } }: { feed: Feed }) {
  const mode = useModeTitle(summary?.mode ?? '');
  return (
    <div class="heading">
      <p class="caption">{summary && formatLine(summary, mode)}</p>
      <h1>
        <bdi>{summary ? titleOf(summary.name, mode) : 'Tournament'}</bdi>
      </h1>
      <p class="lead stage wrap">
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
      phase={summary.phase}
      ownPlayer={ownPlayer}
      empty="Nobody has entered yet."
      rows={rows.map((row) => {
        const name = names.get(row.player) ?? row.name;
        return {
          ...row,
          name,
          note: standingNote(row, summary),
          value: summary.phase === 'entry' ? undefined : String(row.points),
          out: summary.phase === 'running' ? row.status !== 'active' : row.status === 'removed',
          isUncrowned: summary.phase === 'finished' && !row.podium,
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
        <a href={csvAddress(props.summary.code, navigator.language)} target="_self" download>
          Download as CSV
        </a>
      )}
    </div>
  </Panel>
);

/** Those whom the server has put on it. Partners share a step. */
export function Podium({ tournament }: { tournament: Tournament }) {
  const [placed, names] = [
    tournament.standings.filter(({ podium }) => podium),
    namesOf(tournament.standings),
  ];
  if (!placed.length) return <p class="lead no-winner">{NO_WINNER}.</p>;
  return (
    <ol class="podium" aria-label="Podium">
      {placed.map(({ player, podium, points, wins }) => {
        const [name, seat] = [names.get(player) ?? '', lastSeatOf(tournament, player)];
        return (
          <li key={player} class={`place-${podium}`} style={{ '--letters': name.length }}>
            <div class="standing-on stack">
              {seat != null && <SeatMark seat={seat} />}
              <Name name={name} />
              <small>{tournament.format === 'swiss' ? counted(points, 'point') : counted(wins, 'win')}</small>
            </div>
            <b class="step">{podium}</b>
          </li>
        );
      })}
    </ol>
  );
}
