// The wait for opponents, with a match against bots meanwhile if the player likes, and then the ranked match.

import { useLayoutEffect, useState } from 'preact/hooks';
import type { MatchRatings, RatingChange, Reserved, Searching } from '../../types/wire';
import { ContestMatch, type Seat } from '../contest/match.js';
import { Ticking, useContestSocket } from '../contest/parts.js';
import { requestSettled } from '../contest/socket.js';
import { formatTime, signed } from '../format.js';
import { playerKey, playerName } from '../identity.js';
import { redirect } from '../navigation.js';
import type { Failure } from '../net/connection.js';
import { formatRating } from '../records/wording.js';
import { createRoom } from '../rooms.js';
import { useWakeLock } from '../ui/hooks.js';
import { Marks } from '../ui/labels.js';
import { toast } from '../ui/notices.js';
import { ActionButton, Loaded, useData } from '../ui/requests.js';
import { FailureScreen, Screen } from '../ui/screen.js';
import { changeLine, searchLine } from './wording.js';

/** It names no mode, so that a reload or Back after the match starts no new search. */
export const MATCH_ADDRESS = '?ranked';
const SEAT_GONE =
  'That match has gone on without you. If you left it, you can search again once it has ended.';

export function RankedSearch({ mode }: { mode: string }) {
  const [seat, setSeat] = useState<Reserved>();
  const [failure, setFailure] = useState<Failure>();
  if (seat) return <RankedMatch seat={seat} />;
  if (failure) return <FailureScreen failure={failure} />;
  return <Queue mode={mode} reserved={setSeat} failed={setFailure} />;
}

/** The search lasts as long as this is shown. */
function Queue({
  mode,
  reserved,
  failed,
}: {
  mode: string;
  reserved(seat: Reserved): void;
  failed(failure: Failure): void;
}) {
  const [startedAt] = useState(performance.now());
  const [news, setNews] = useState<Searching | 'dropped'>();
  const [botsRoom, setBotsRoom] = useState('');
  useWakeLock();
  useContestSocket(
    { name: playerName(), key: playerKey(), ranked: true, mode },
    {
      message(message) {
        if (message.type === 'searching') setNews(message);
        if (message.type === 'reserved') reserved(message);
      },
      dropped: () => setNews('dropped'),
      failed,
    },
  );

  const waited = <Ticking text={(now) => formatTime(Math.max(0, now - startedAt) / 1000)} />;
  const playBots = async () => setBotsRoom((await createRoom({ mode, bots: true })).code);
  if (botsRoom)
    return (
      <ContestMatch
        key={botsRoom}
        seat={{ room: botsRoom }}
        address={location.search}
        badge={<small id="search-badge">Still looking · {waited}</small>}
        exit={() => setBotsRoom('')}
        outcome={() => (
          <>
            <p class="lead">That match was not rated. The search for a ranked one goes on.</p>
            <div class="row wrap">
              <ActionButton class="primary" action={playBots}>
                Play bots again
              </ActionButton>
              <ActionButton action={() => setBotsRoom('')}>Just wait</ActionButton>
            </div>
          </>
        )}
      />
    );
  return (
    <Screen id="search" title="Looking for a match" class="notice stack">
      <Marks how="busy" />
      <p class="caption">
        Ranked {mode}
        {typeof news === 'object' && ` · your rating: ${news.rating}`}
      </p>
      <h1>Looking for a match</h1>
      <b id="search-clock" role="timer">
        {waited}
      </b>
      <p class="lead">{news === 'dropped' ? 'Connection lost. Reconnecting…' : news && searchLine(news)}</p>
      <ActionButton class="primary" action={playBots}>
        Play bots meanwhile
      </ActionButton>
      <a href={`?ranked&mode=${encodeURIComponent(mode)}`}>Stop looking</a>
    </Screen>
  );
}

/** Shows under its results what the match did to the player's rating. */
export function RankedMatch({ seat }: { seat: Seat }) {
  const [isGone, setGone] = useState(false);
  if (isGone) return <FailureScreen failure={{ code: 'bad_token', message: SEAT_GONE }} />;
  return (
    <ContestMatch
      seat={seat}
      address={MATCH_ADDRESS}
      title="Ranked match"
      cost="It counts as a loss."
      exit={(failure) => (failure ? setGone(true) : redirect(MATCH_ADDRESS))}
      outcome={({ id, unsaved, ticks, winners }, { player, rules, seat: own }) => (
        <>
          {!unsaved && !ticks && own != null && winners.includes(own) && <SearchAgain mode={rules.name} />}
          {!unsaved && <NewRating match={id} player={player} />}
          <div class="row wrap">
            <a class="button primary" href={`?ranked=${encodeURIComponent(rules.name)}`}>
              Find another match
            </a>
            <a class="button" href={`?leaderboard&mode=${encodeURIComponent(rules.name)}`}>
              Leaderboard
            </a>
          </div>
        </>
      )}
    />
  );
}

/** Someone whose match never began goes straight back to the queue, where the server puts them first. */
function SearchAgain({ mode }: { mode: string }) {
  useLayoutEffect(() => {
    toast('Nobody came to play you. You are first in the queue.');
    redirect(`?ranked=${encodeURIComponent(mode)}`);
  }, [mode]);
  return null;
}

function NewRating({ match, player }: { match: string; player?: string | null }) {
  const data = useData(
    () =>
      requestSettled<MatchRatings>(`matches/${encodeURIComponent(match)}/ratings`, ({ pending }) => !pending),
    [match],
  );
  return (
    <div id="rating-change" role="status">
      <Loaded data={data}>
        {({ changes }) => {
          const change = changes.find((each) => each.player === player);
          return change ? (
            <Change {...change} />
          ) : (
            <p class="lead">This match was not rated, as no opponent came to it.</p>
          );
        }}
      </Loaded>
    </div>
  );
}

function Change(change: RatingChange) {
  const { before, after, provisional } = change;
  return (
    <>
      <p class="row wrap">
        <span class="caption">Your rating</span>
        <b class="rating">{formatRating(after, provisional)}</b>
        <b class={`change ${after > before ? 'good' : after < before ? 'bad' : ''}`}>
          {signed(after - before)}
        </b>
      </p>
      <small>{changeLine(change)}</small>
    </>
  );
}
