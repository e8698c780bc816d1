// Players, tournaments, finished matches and best scores.

import type {
  FoundPlayer,
  MatchRecord,
  ModeRating,
  ModeTotals,
  PlayerRatings,
  Profile,
  ScoreTable,
  SeatScore,
  TournamentRow,
} from '../../types/wire';
import { counted, formatScore, formatTime, isolated } from '../format.js';
import { marked } from '../names.js';
import { describeTable } from '../records/wording.js';
import { summaryOf } from '../summary.js';
import { addressOf } from './api.js';
import { Link, ModeLink, Moment, PlayerLink, Tag } from './cells.js';
import { formatCount } from './figures.js';
import { ban, resetName } from './moderation.js';
import { type Action, Header, type PageProps, ProblemLine, useFresh } from './parts.js';
import { Buttons, type Column, ListPage, Table, buttons, heading, long, plain, titled } from './table.js';

const MATCH_ID = /^[0-9a-f]{32}$/i;

const PLAYER_COLUMNS: Column<FoundPlayer>[] = [
  heading('Name', 1, (found) => <PlayerLink player={found.player} name={marked(found)} />),
  plain('Player id', 1, ({ player }) => <code>{player}</code>),
  buttons(1, (found) => [resetName(found), ban(found)]),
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
  heading('Mode', 1, ModeLink),
  plain('Matches', 1, ({ matches }) => formatCount(matches)),
  plain('Wins', 1, ({ wins }) => formatCount(wins)),
];

const poolOf = ({ mode, bots }: ModeRating) => (bots ? `bots:${mode}` : mode);

const resetRating = (player: string, rating: ModeRating): Action => ({
  verb: 'Reset',
  subject: `their ${rating.mode} rating${rating.bots ? ' among bots' : ''}`,
  text: 'They start again as a newcomer. Each opponent gets back what they lost to this player, less what they won.',
  done: 'The rating is reset',
  final: true,
  route: ['DELETE', 'players', player, 'ratings', poolOf(rating)],
});

function Ratings({ player }: { player: string }) {
  const { answer, epoch } = useFresh(
    (client) => client.get<PlayerRatings>(`players/${encodeURIComponent(player)}/ratings`),
    10_000,
  );
  const columns: Column<ModeRating>[] = [
    heading<ModeRating>('Mode', 1, ModeLink, ({ bots }) => bots && 'among bots'),
    plain('Rating', 1, ({ rating, provisional }) => `${rating}${provisional ? '?' : ''}`),
    plain('Rank', 1, ({ rank }) => rank ?? 'None'),
    plain('Matches', 1, ({ matches }) => formatCount(matches)),
    buttons(1, (rating) => [resetRating(player, rating)]),
  ];
  return (
    <Table
      label="Ratings"
      columns={columns}
      keyOf={poolOf}
      items={answer?.ratings}
      epoch={epoch}
      empty="They have no rating."
      above={titled('Ratings')}
    />
  );
}

export function PlayerPage({ query: { id = '' } }: PageProps) {
  const { answer, epoch, problem } = useFresh(
    (client) => client.get<Profile>(`players/${encodeURIComponent(id)}`),
    10_000,
  );
  return (
    <>
      <Header title={<bdi>{marked({ name: answer?.name ?? 'Player', program: answer?.program })}</bdi>}>
        {answer && <Buttons of={[resetName(answer), ban(answer)]} />}
      </Header>
      <code class="none">{id}</code>
      <nav class="row wrap links" aria-label="More about this player">
        <a href={addressOf('rooms', { q: id })}>Rooms that they are in</a>
        <a href={addressOf('matches', { player: id })}>Their matches</a>
        <a href={addressOf('modes', { q: id })}>Their shared modes</a>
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
      <Ratings player={id} />
    </>
  );
}

const deleteTournament = ({ code, name }: TournamentRow): Action => ({
  verb: 'Delete',
  subject: `the tournament ${name ? isolated(name) : code}`,
  text: 'Its page and its standings go, and any match that is running is called off. Its finished matches stay.',
  done: 'The tournament is deleted',
  final: true,
  route: ['DELETE', 'tournaments', code],
});

const TOURNAMENT_COLUMNS: Column<TournamentRow>[] = [
  heading(
    'Tournament',
    2,
    ({ name }) => <bdi>{name ?? 'No name'}</bdi>,
    ({ code }) => <code>{code}</code>,
  ),
  plain('Mode', 1.2, ModeLink),
  plain('Phase', 1, ({ phase }) => <Tag tone={phase === 'running' ? 'good' : undefined}>{phase}</Tag>),
  plain(
    'Entrants',
    1.2,
    ({ entrants }) => entrants,
    ({ playing }) => `${counted(playing, 'table')} playing`,
  ),
  plain('Created', 1.5, ({ created_at_ms }) => <Moment ms={created_at_ms} />),
  buttons(1, (row) => [deleteTournament(row)]),
];

export const TournamentsPage = () => (
  <ListPage
    title="Tournaments"
    about="Every tournament that is kept, the newest first."
    empty="There is no tournament."
    search="Code, name, mode or link"
    columns={TOURNAMENT_COLUMNS}
    keyOf={({ code }) => code}
    load={(client, query) => client.page<TournamentRow>('tournaments', query)}
  />
);

function LineUp(match: MatchRecord) {
  return summaryOf(match).lines.map(({ label, player, score, bot, left }, index) => (
    <>
      {index > 0 && ', '}
      <PlayerLink player={player ?? null} name={label} />
      &nbsp;{formatScore(score)}
      {left && !bot && ' (left)'}
    </>
  ));
}

const removeMatch = ({ id }: MatchRecord): Action => ({
  verb: 'Remove',
  subject: `match ${id}`,
  text: 'Its replay, its best scores and its daily score go with it. Ratings and standings stay. A rating is reset on its player’s page.',
  done: 'The match is removed',
  final: true,
  route: ['DELETE', 'matches', id],
});

const MATCH_COLUMNS: Column<MatchRecord>[] = [
  heading(
    'Ended',
    2,
    ({ ended_at_ms }) => <Moment ms={ended_at_ms} />,
    ({ id }) => <code>{id}</code>,
  ),
  plain<MatchRecord>('Mode', 1, ModeLink, ({ seconds }) => formatTime(seconds)),
  long('Players', 3, LineUp),
  buttons(1, (match) => [removeMatch(match)]),
];

export const MatchesPage = ({ query: { player } }: PageProps) => (
  <ListPage
    title="Matches"
    about={
      <>
        Finished matches{player && ' of '}
        {player && <PlayerLink player={player} />}, private ones too, the newest first.
      </>
    }
    empty="No match is kept."
    search="Mode, match id or replay link"
    tools={player && <Link to="matches">All players</Link>}
    columns={MATCH_COLUMNS}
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
  heading('Name', 2, ({ player, name }) => <PlayerLink player={player} name={name} />),
  plain('Score', 1, ({ score }) => formatScore(score)),
  plain('Match', 2, ({ id, ended_at_ms }) => (
    <Link to="matches" query={{ q: id }}>
      <Moment ms={ended_at_ms} />
    </Link>
  )),
  buttons(2, (score) => [resetName(score), removeScore(score)]),
];

export const ScoresPage = ({ query }: PageProps) => (
  <ListPage
    title="Scores"
    about="The best scores of each mode, as players at your address see them. Banned players are left out."
    empty="This mode has no score."
    columns={SCORE_COLUMNS}
    keyOf={({ id, seat }) => `${id}/${seat}`}
    everyMs={10_000}
    load={async (client) => {
      const {
        mode: shown,
        modes,
        tables = [],
        scores,
      } = await client.get<ScoreTable>('scores', { mode: query.mode, table: query.table });
      const filter = (
        <>
          <nav class="tabs wrap" aria-label="Modes">
            {modes.map((mode) => (
              <a key={mode} href={addressOf('scores', { mode })} aria-current={mode === shown || undefined}>
                {mode}
              </a>
            ))}
          </nav>
          <nav class="tabs wrap" aria-label="Tables">
            {tables.map((table) => (
              <a
                key={table.id}
                href={addressOf('scores', { mode: shown, table: table.id })}
                aria-current={table.id === query.table || undefined}
              >
                {describeTable(table, false)}
              </a>
            ))}
          </nav>
        </>
      );
      return { items: scores, filter };
    }}
  />
);
