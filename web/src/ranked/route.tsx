// Ranked play: the way in, the leaderboard, and the bots' ladder.

// First, so that the other sheets can override it.
import '../ui/page.css';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Leaderboard, PlayerRatings } from '../../types/wire';
import { fetchModes, requestJson } from '../api.js';
import { loadReservation } from '../contest/match.js';
import { NameForm, Ranking } from '../contest/parts.js';
import { counted } from '../format.js';
import { playerKey, playerName, storedKey } from '../identity.js';
import { type RouteProps, navigate, redirect } from '../navigation.js';
import { ModeFilter, RatingChart, profileOf, useChosenMode } from '../records/parts.js';
import { formatRating } from '../records/wording.js';
import { Loaded, useData } from '../ui/requests.js';
import { Page, Panel } from '../ui/page.js';
import { BOTS_ADDRESS, BotLadder, Challenge } from './bots.js';
import { MATCH_ADDRESS, RankedMatch, RankedSearch } from './search.js';
import './ranked.css';

const DEFAULT_MODE = 'duel';
const ROWS = { wayIn: 10, leaderboard: 100 };
const TABS = [
  ['?ranked', 'Ranked'],
  ['?leaderboard', 'Leaderboard'],
  [BOTS_ADDRESS, 'Bots'],
];

export default function Route({ query }: RouteProps) {
  return query.has('bots') ? <Bots /> : <Ranked query={query} />;
}

/** Goes back to this tab's challenge, or else shows the ladder. */
function Bots() {
  const [seat] = useState(() => loadReservation(BOTS_ADDRESS));
  const [bot, setBot] = useState('');
  if (seat || bot) return <Challenge held={seat} bot={bot} />;
  return (
    <RankedPage id="bots" title="Bots’ ladder">
      {(mode) => <BotLadder mode={mode} challenge={setBot} />}
    </RankedPage>
  );
}

/** Goes back to this tab's ranked match, or searches in the mode that the address names, or else shows a page. */
function Ranked({ query }: RouteProps) {
  const mode = query.get('ranked');
  const [seat] = useState(() => loadReservation(MATCH_ADDRESS));
  const [canSearch] = useState(() => !!mode && !!playerName() && !!playerKey());
  const needsName = !!mode && !seat && !canSearch;
  useLayoutEffect(() => {
    if (needsName) redirect(`?ranked&mode=${encodeURIComponent(mode)}`);
  }, [needsName, mode]);
  if (mode == null)
    return (
      <RankedPage id="leaderboard" title="Leaderboard">
        {(chosen, player) => (
          <>
            <Leaders mode={chosen} rows={ROWS.leaderboard} ownPlayer={player} />
            <small>
              A question mark shows a provisional rating. It gets a place after 10 matches (20 if it is high)
              against people on other networks, at least three of them. Of any network but yours, the best
              three are listed.
            </small>
          </>
        )}
      </RankedPage>
    );
  if (seat) return <RankedMatch seat={seat} />;
  if (canSearch) return <RankedSearch mode={mode} />;
  return (
    <RankedPage id="ranked" title="Ranked play">
      {(chosen, player) => <WayIn mode={chosen} player={player} />}
    </RankedPage>
  );
}

interface PageProps {
  id: string;
  title: string;
  children(mode: string, ownPlayer?: string): ComponentChildren;
}

/** A page with a choice among the ranked modes. */
function RankedPage({ id, title, children }: PageProps) {
  const [chosen, choose] = useChosenMode();
  const data = useData(async () => {
    const [listings, own] = await Promise.all([fetchModes(), profileOf(storedKey())]);
    const modes = listings.filter(({ ranked }) => ranked).map(({ name }) => name);
    return { own, modes: modes.sort((a, b) => Number(b === DEFAULT_MODE) - Number(a === DEFAULT_MODE)) };
  }, []);
  return (
    <Page id={id} title={title} tabs={TABS}>
      <h1>{title}</h1>
      <Loaded data={data}>
        {({ modes, own }) => (
          <>
            <ModeFilter modes={modes} chosen={chosen || modes[0]} choose={choose} />
            {children(chosen || modes[0], own?.player)}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function WayIn({ mode, player }: { mode: string; player?: string }) {
  const own = useData(
    async () => (player ? (await requestJson<PlayerRatings>(`players/${player}/ratings`)).ratings : []),
    [player],
  );
  return (
    <div class="columns">
      <div class="column">
        <div class="card dark stack">
          <p>
            Meet people of about your strength. Your rating rises and falls with each match, and leaving one
            is a loss.
          </p>
          <NameForm label="Find a match" action={() => navigate(`?ranked=${encodeURIComponent(mode)}`)} />
        </div>
        <Panel title="Your rating">
          <Loaded data={own}>
            {(ratings) => {
              const rating = ratings.find((each) => each.mode === mode && !each.bots);
              return rating ? (
                <RatingChart {...rating} />
              ) : (
                <p class="none">The first ranked {mode} match that you play gives you one.</p>
              );
            }}
          </Loaded>
        </Panel>
      </div>
      <Panel title={`Best in ${mode}`}>
        <Leaders mode={mode} rows={ROWS.wayIn} ownPlayer={player} />
      </Panel>
    </div>
  );
}

function Leaders({ mode, rows, ownPlayer }: { mode: string; rows: number; ownPlayer?: string }) {
  const path = `leaderboard?mode=${encodeURIComponent(mode)}&limit=${rows}`;
  const data = useData(() => requestJson<Leaderboard>(path, { key: storedKey() }), [path]);
  return (
    <Loaded data={data}>
      {({ players }) => (
        <Ranking
          empty="Nobody has a rating yet. Play a ranked match, and yours is the first."
          ownPlayer={ownPlayer}
          rows={players.map((row) => ({
            ...row,
            note: counted(row.matches, 'match', 'matches'),
            value: formatRating(row.rating, row.provisional),
          }))}
        />
      )}
    </Loaded>
  );
}
