// Players, finished matches and best scores.

import type { FoundPlayer, MatchRecord, ModeTotals, Profile, ScoreTable, SeatScore } from '../../types/wire';
import { formatScore, formatTime, isolated } from '../format.js';
import { addressOf } from './api.js';
import { formatCount } from './figures.js';
import { ban, resetName } from './moderation.js';
import {
  type Action,
  ActionButton,
  Header,
  Link,
  ModeLink,
  Moment,
  type PageProps,
  PlayerLink,
  ProblemLine,
  useFresh,
} from './parts.js';
import { type Column, ListPage, Table, titled } from './table.js';

const MATCH_ID = /^[0-9a-f]{32}$/i;

const PlayerButtons = (someone: { player: string; name?: string | null }) => (
  <>
    <ActionButton action={resetName(someone)} label="Reset name" />
    <ActionButton action={ban(someone)} />
  </>
);

const PLAYER_COLUMNS: Column<FoundPlayer>[] = [
  { title: 'Name', kind: 'heading', cell: (found) => <PlayerLink {...found} /> },
  { title: 'Player id', cell: ({ player }) => <code>{player}</code> },
  { title: 'Actions', kind: 'buttons', cell: PlayerButtons },
];

export const PlayersPage = () => (
  <ListPage
    title="Players"
    about="Whoever has finished a match. To find someone who is playing now, search the rooms."
    empty="Type a part of a name, or a whole id."
    search="Name or player id"
    columns={PLAYER_COLUMNS}
    keyOf={({ player }) => player}
    everyMs={30_000}
    load={async (client, { q }) => (q ? client.page<FoundPlayer>('players', { q }) : { items: [] })}
  />
);

const TOTAL_COLUMNS: Column<ModeTotals>[] = [
  {
    title: 'Mode',
    kind: 'heading',
    cell: ({ mode }) => (
      <b>
        <ModeLink mode={mode} />
      </b>
    ),
  },
  { title: 'Matches', cell: ({ matches }) => formatCount(matches) },
  { title: 'Wins', cell: ({ wins }) => formatCount(wins) },
];

export function PlayerPage({ query: { id = '' } }: PageProps) {
  const { answer, epoch, problem } = useFresh(
    (client) => client.get<Profile>(`players/${encodeURIComponent(id)}`),
    10_000,
  );
  return (
    <>
      <Header title={<bdi>{answer?.name ?? 'Player'}</bdi>}>{answer && <PlayerButtons {...answer} />}</Header>
      <code class="none">{id}</code>
      <nav class="row wrap links" aria-label="More about this player">
        <Link to="rooms" query={{ q: id }}>
          Rooms that they are in
        </Link>
        <Link to="matches" query={{ player: id }}>
          Their matches
        </Link>
        <Link to="modes" query={{ q: id }}>
          Their shared modes
        </Link>
      </nav>
      <ProblemLine text={problem} />
      <Table
        label="Totals"
        columns={TOTAL_COLUMNS}
        keyOf={({ mode }) => mode}
        items={answer?.totals}
        epoch={epoch}
        empty="They have finished no match."
        above={titled('Totals')}
      />
    </>
  );
}

function LineUp({ participants = [], names, scores }: MatchRecord) {
  const people = participants.length
    ? participants
    : names.flatMap((name, seat) => (name == null ? [] : [{ name, player: null, points: scores[seat] }]));
  return people.map(({ name, player, points }, index) => (
    <>
      {index > 0 && ', '}
      <PlayerLink player={player} name={name} />
      &nbsp;{formatScore(points)}
    </>
  ));
}

const removeMatch = ({ id }: MatchRecord): Action => ({
  verb: 'Remove',
  subject: `match ${id}`,
  text: 'Its replay, its best scores and its daily score go with it. Ratings and standings stay.',
  done: 'The match is removed',
  final: true,
  route: ['DELETE', 'matches', id],
});

const MATCH_COLUMNS: Column<MatchRecord>[] = [
  {
    title: 'Ended',
    kind: 'heading',
    share: 2,
    cell: ({ ended_at_ms, id }) => (
      <>
        <Moment ms={ended_at_ms} />
        <small>
          <code>{id}</code>
        </small>
      </>
    ),
  },
  {
    title: 'Mode',
    cell: ({ mode, seconds }) => (
      <>
        <ModeLink mode={mode} />
        <small>{formatTime(seconds)}</small>
      </>
    ),
  },
  { title: 'Players', kind: 'long', share: 3, cell: LineUp },
  { title: 'Actions', kind: 'buttons', cell: (match) => <ActionButton action={removeMatch(match)} /> },
];

export const MatchesPage = ({ query: { player } }: PageProps) => (
  <ListPage
    title="Matches"
    about={
      <>
        {player ? (
          <>
            The matches of <PlayerLink player={player} />
          </>
        ) : (
          'Finished matches'
        )}
        , private ones too, the newest first.
      </>
    }
    empty="No match is kept."
    search="Mode, match id or replay link"
    tools={player && <Link to="matches">All players</Link>}
    columns={MATCH_COLUMNS}
    keyOf={({ id }) => id}
    everyMs={10_000}
    load={async (client, { q, after }) => {
      if (!MATCH_ID.test(q))
        return client.page<MatchRecord>('matches', { mode: q.toLowerCase(), player, after });
      const match = await client.find<MatchRecord>('matches', q.toLowerCase());
      return { items: match ? [match] : [] };
    }}
  />
);

const removeScore = ({ id, seat, name, score }: SeatScore): Action => ({
  verb: 'Remove',
  subject: `the ${formatScore(score)} of ${isolated(name)}`,
  text: 'It leaves the best scores. The match stays.',
  done: 'The score is removed',
  final: true,
  route: ['DELETE', 'scores', id, seat],
});

const SCORE_COLUMNS: Column<SeatScore>[] = [
  {
    title: 'Name',
    kind: 'heading',
    share: 2,
    cell: ({ player, name }) => <PlayerLink player={player} name={name} />,
  },
  { title: 'Score', cell: ({ score }) => formatScore(score) },
  {
    title: 'Match',
    share: 2,
    cell: ({ id, ended_at_ms }) => (
      <Link to="matches" query={{ q: id }}>
        <Moment ms={ended_at_ms} />
      </Link>
    ),
  },
  {
    title: 'Actions',
    kind: 'buttons',
    share: 2,
    cell: (score) => (
      <>
        <ActionButton action={resetName(score)} label="Reset name" />
        <ActionButton action={removeScore(score)} />
      </>
    ),
  },
];

export const ScoresPage = ({ query }: PageProps) => (
  <ListPage
    title="Scores"
    about="The best scores of each mode, as players see them."
    empty="This mode has no score."
    columns={SCORE_COLUMNS}
    keyOf={({ id, seat }) => `${id}/${seat}`}
    everyMs={10_000}
    load={async (client) => {
      const { mode: shown, modes, scores } = await client.get<ScoreTable>('scores', { mode: query.mode });
      const filter = (
        <nav class="tabs" aria-label="Modes">
          {modes.map((mode) => (
            <a key={mode} href={addressOf('scores', { mode })} aria-current={mode === shown || undefined}>
              {mode}
            </a>
          ))}
        </nav>
      );
      return { items: scores, filter };
    }}
  />
);
