// Lists of finished matches, and the page of all public ones with the best scores.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MatchPage, MatchRecord } from '../../types/wire';
import { fetchModes, requestJson } from '../api.js';
import { ago, dotted, formatScore } from '../format.js';
import { type Line, summaryOf } from '../summary.js';
import { ModeTitle, Name, SeatMark, sideColours, useModeTitle } from '../ui/labels.js';
import { Problem, useAction, useData } from '../ui/requests.js';
import { Panel } from '../ui/page.js';
import { BestScores } from './best-scores.js';
import { ModeFilter, PlayerLink, ReplayLink, useChosenMode } from './parts.js';
import { correctionOf, factsOf, occasionOf } from './wording.js';

const PAGE_SIZE = 10;
/** A long public match may have seen any number come and go. */
const MOST_SHOWN_ENTRIES = 8;

export function History() {
  const [mode, choose] = useChosenMode();
  const title = useModeTitle(mode);
  const { value: modes } = useData(() => fetchModes().catch(() => []), []);
  // Scores of different modes cannot be compared, so with all modes chosen it shows the default mode's.
  const listing = modes?.find((each) => (mode ? each.name === mode : each.default));
  return (
    <>
      <h1>Replays and best scores</h1>
      {modes && <ModeFilter modes={['', ...modes.map(({ name }) => name)]} chosen={mode} choose={choose} />}
      <div class="columns">
        <div class="wide">
          <Panel title="Recent matches">
            <MatchList
              key={mode}
              path="matches"
              mode={mode}
              empty={`No public match${mode && ` of ${title}`} has finished yet.`}
            />
          </Panel>
        </div>
        {modes && !listing?.boards && (
          <BestScores key={mode} mode={listing?.name ?? mode} team={!!listing?.team} isStandIn={!mode} />
        )}
      </div>
    </>
  );
}

export interface MatchSource {
  /** Under `api/`. */
  path: string;
  /** The viewer's own key, for a path that needs it. */
  ownKey?: string;
  /** What to say if there are none. */
  empty: string;
}

/** Kept in the browser's history, so that Back from a replay finds the list as it was left. */
interface ListPlace {
  length: number;
  /** The match that a link was followed from. */
  id: string;
}

/** `mode` is empty for all modes, and `player` is whose matches they are. Give it a new key for another list. */
export function MatchList({
  path,
  ownKey,
  empty,
  mode,
  player,
}: MatchSource & { mode: string; player?: string }) {
  const [page, setPage] = useState<MatchPage & { focus?: string }>();
  const list = useRef<HTMLUListElement>(null);

  const load = useAction(
    async (place?: ListPlace) => {
      const had = page?.matches ?? [];
      const wanted = place?.length ?? had.length + PAGE_SIZE;
      let { matches, next } = { matches: had, next: page?.next };
      do {
        const limit = String(wanted - matches.length);
        const query = new URLSearchParams({ limit, ...(mode && { mode }), ...(next && { before: next }) });
        const more = await requestJson<MatchPage>(`${path}?${query}`, { key: ownKey });
        [matches, next] = [[...matches, ...more.matches], more.next];
      } while (next && matches.length < wanted);
      setPage({ matches, next, focus: page ? matches[had.length]?.id : place?.id });
    },
    { inline: true },
  );
  useLayoutEffect(() => {
    const { matches: place, ...others } = history.state ?? {};
    if (place) history.replaceState(others, '');
    load.run(place);
    // eslint-disable-next-line react-hooks/exhaustive-deps -- Only the first page loads by itself.
  }, []);
  useLayoutEffect(() => {
    const row = list.current?.children[page?.matches.findIndex(({ id }) => id === page.focus) ?? -1];
    row?.querySelector('a')?.focus();
  }, [page]);

  function remember(id: string) {
    const matches: ListPlace = { id, length: Math.max(PAGE_SIZE, page?.matches.length ?? 0) };
    history.replaceState({ ...history.state, matches }, '');
  }

  return (
    <div class="match-list">
      <ul id="matches" class="lines" ref={list}>
        {page?.matches.map((match) => (
          <li key={match.id} style={sideColours(match)} onClick={() => remember(match.id)}>
            <MatchRow match={match} player={player} isOwn={!!ownKey} />
          </li>
        ))}
      </ul>
      <p class="none" role="status">
        {page ? !page.matches.length && empty : !load.error && 'Loading…'}
      </p>
      <Problem error={load.error} />
      {(load.error || page?.next) && (
        <button id="more-matches" aria-busy={load.busy} onClick={() => load.run()}>
          {load.error ? 'Try again' : 'Older matches'}
        </button>
      )}
    </div>
  );
}

function MatchRow({ match, player, isOwn }: { match: MatchRecord; player?: string; isOwn: boolean }) {
  const { id, mode, ticks, ended_at_ms, winners, tournament } = match;
  const { lines: entries, score, verdict } = summaryOf(match);
  const ownSeats = entries
    .filter((entry) => isOwn && !entry.left && entry.player === player)
    .map(({ seat }) => seat);
  const ownSeat = ownSeats.find((seat) => winners.includes(seat)) ?? ownSeats[0];
  const played = verdict(ownSeat);
  const [correction, occasion] = [correctionOf(match), occasionOf(match)];
  const facts = [
    correction && `as played: ${played}`,
    ...factsOf(match, score),
    ago(Date.now() - ended_at_ms),
  ];
  return (
    <>
      <div class="summary">
        {tournament?.code ? (
          <a class="occasion" href={`?tournament=${tournament.code}`}>
            {occasion}
          </a>
        ) : (
          occasion && <span class="occasion">{occasion}</span>
        )}
        <b>{correction || played}</b>
        <small>
          <ModeTitle mode={mode} /> · {dotted(...facts)}
        </small>
      </div>
      {ticks > 0 && <ReplayLink id={id} label={correction || played} />}
      <ul class="line-up wrap">
        {entries.slice(0, MOST_SHOWN_ENTRIES).map((entry) => (
          <Entry key={entry.label} line={entry} team={match.won != null} own={entry.player === player} />
        ))}
        {entries.length > MOST_SHOWN_ENTRIES && (
          <li class="none">and {entries.length - MOST_SHOWN_ENTRIES} more</li>
        )}
      </ul>
    </>
  );
}

function Entry({ line, team, own }: { line: Line; team: boolean; own: boolean }) {
  const { player, label, seat, bot, score, from, left } = line;
  const note = bot ? 'bot' : left ? 'left' : !!from && 'joined late';
  return (
    <li class={`${left ? 'left' : ''} ${own ? 'own' : ''}`}>
      <PlayerLink player={own ? null : player}>
        <SeatMark seat={seat} />
        <span>
          <Name name={label} />
          {note && <small>{note}</small>}
        </span>
        {!team && <b>{formatScore(score)}</b>}
      </PlayerLink>
    </li>
  );
}
