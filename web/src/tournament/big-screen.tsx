// Shows a tournament to a room: the way in, then a live match beside the standings or the bracket, then the podium.

import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import type { Tournament } from '../../types/wire';
import { LiveView } from '../play/live-view.js';
import { useFrame, useInterval, useModel, useWakeLock } from '../ui/hooks.js';
import { Name } from '../ui/labels.js';
import { FailureScreen, Screen } from '../ui/screen.js';
import { CodeLetters, LocalWarning, typedAddress } from '../ui/share.js';
import { Feed } from './feed.js';
import { EntryQr, Heading, Podium, Standings } from './parts.js';
import { bracketOf, lobbyLine, namesOf, nextLiveTable } from './rounds.js';
import { Bracket, RoundCards, useLiveRoom, useLobbies, watchTable } from './tables.js';
import { isOpen, roundName } from './wording.js';

/** Nobody scrolls a television, so a long list turns its own pages. */
const PAGE_TURN_MS = 7000;
const BRACKET_ROUNDS = 3;
/** A round with more tables than this is too tall for a bracket, and is shown as cards. */
const MOST_BRACKET_SLOTS = 4;

export function BigScreen({ code }: { code: string }) {
  // Nobody stands by to press "Try again".
  const feed = useModel((changed) => new Feed(code, changed).watch(true));
  const { tournament, failure } = feed;
  useWakeLock(!failure);
  if (failure) return <FailureScreen failure={failure} />;
  const phase = tournament?.phase ?? 'entry';
  const purpose =
    phase === 'finished' ? 'For replays' : !tournament || isOpen(tournament) ? 'To enter' : 'To follow';
  return (
    <Screen id="tournament-screen" title="Big screen" class={`dark stack phase-${phase}`}>
      <Heading feed={feed} />
      <div id="way-in" class="row wrap">
        <EntryQr code={code} />
        <div class="stack">
          <p>
            <span class="none">{purpose}, scan or go to </span>
            <b>{typedAddress()}</b>
          </p>
          <CodeLetters code={code} />
          {phase === 'entry' && <LocalWarning />}
        </div>
      </div>
      {tournament?.phase === 'running' && <LiveTables tournament={tournament} progress={feed.progress} />}
      {tournament?.phase === 'finished' && (
        <div id="winners">
          <Podium tournament={tournament} />
        </div>
      )}
      <div id="screen-panels">{tournament && <Panels tournament={tournament} />}</div>
    </Screen>
  );
}

/** Goes from each table that is being played to the next. */
function LiveTables({ tournament, progress }: { tournament: Tournament; progress(now: number): string }) {
  const live = useLiveRoom();
  useFrame((now) => {
    // A table's room is dropped when the organiser decides it, or has it played again.
    const isDropped =
      !live.isOver && !tournament.rounds.at(-1)?.matches.some(({ room }) => room === live.room);
    if (live.isStale(now) || isDropped) watchTable(live, nextLiveTable(tournament, live.room));
  });
  return <LiveView live={live} otherwise={progress} describeLobby={lobbyLine} />;
}

function Panels({ tournament }: { tournament: Tournament }) {
  const { phase, format, round, standings, next_round_in_ms } = tournament;
  const drawing = { tournament, names: namesOf(standings), lobbies: useLobbies(tournament) };
  const stage = `${phase} ${round} ${next_round_in_ms == null}`;
  const panel = (title: string, contents: ComponentChildren) => (
    <ScreenPanel key={`${stage} ${title}`} title={title}>
      {contents}
    </ScreenPanel>
  );
  if (phase === 'entry') {
    // The newest first, so that whoever has just entered sees their name.
    const chips = standings
      .map(({ player }) => (
        <li key={player}>
          <Name name={drawing.names.get(player) ?? ''} />
        </li>
      ))
      .reverse();
    return panel(
      'Entrants',
      chips.length ? <ul class="chips">{chips}</ul> : <p class="none">Nobody has entered yet.</p>,
    );
  }
  const table = panel('Standings', <Standings summary={tournament} rows={standings} />);
  if (phase === 'finished') return table;
  const cards = panel(roundName(tournament, round), <RoundCards drawing={drawing} round={round} />);
  if (format === 'swiss') return [table, cards];
  const fitting = bracketOf(tournament)
    .filter(({ slots }) => slots.length <= MOST_BRACKET_SLOTS)
    .slice(-BRACKET_ROUNDS);
  return fitting[0]?.round <= round ? panel('', <Bracket drawing={drawing} columns={fitting} />) : cards;
}

function ScreenPanel({ title, children }: { title: string; children: ComponentChildren }) {
  const pages = useRef<HTMLDivElement>(null);
  useInterval(() => {
    const list = pages.current!;
    const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
    list.scrollTop = atEnd ? 0 : list.scrollTop + list.clientHeight * 0.85;
  }, PAGE_TURN_MS);
  return (
    <div class="screen-panel">
      {title && <h2 class="caption">{title}</h2>}
      <div class="pages" tabIndex={0} ref={pages}>
        {children}
      </div>
    </div>
  );
}
