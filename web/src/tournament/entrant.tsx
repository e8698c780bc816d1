// A tournament's own page. It enters the reader, takes them to each match and back, and ends as the lasting page.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { OwnEntry, TournamentNews } from '../../types/wire';
import { ContestMatch } from '../contest/match.js';
import { NameForm } from '../contest/parts.js';
import { counted, isolated, ordinal } from '../format.js';
import { playerName } from '../identity.js';
import { linkOf, navigate } from '../navigation.js';
import { useInterval, useListener, useModel, useWakeLock } from '../ui/hooks.js';
import { speak, toast } from '../ui/notices.js';
import { ActionButton, useAction } from '../ui/requests.js';
import { Page } from '../ui/page.js';
import { FailureScreen } from '../ui/screen.js';
import { entryAddress, hostKeyOf, organiserAddress, screenAddress } from './access.js';
import { EntrantFeed } from './feed.js';
import { Heading, Podium, StandingsPanel } from './parts.js';
import { bracketOf, namesOf } from './rounds.js';
import { Bracket, type Drawing, RoundList, ViewLinks, WatchCard, useLiveRoom } from './tables.js';
import { isOpen, ownStatus, stageLine } from './wording.js';

/** How long the results stay before the entrant is taken back. */
const RESULTS_MS = 7000;
/** Earlier rounds of a knockout are listed, since they would not fit beside these. */
const BRACKET_ROUNDS = 4;
/** Up to this many matches, a finished tournament shows every round open. */
const MOST_OPEN_MATCHES = 64;

const WITHDRAWAL = {
  title: 'Withdraw from the tournament?',
  text: 'You get no more matches, and keep the points that you have.',
  yes: 'Withdraw',
  no: 'Stay',
};
const LEAVING = {
  title: 'Leave this page?',
  text: 'It takes you to your matches. You forfeit any that starts while you are away.',
  yes: 'Leave',
  no: 'Stay',
};

export function EntrantScreen({ code }: { code: string }) {
  const feed = useModel((changed) => new EntrantFeed(code, changed));
  const { failure, playing } = feed;
  // A phone that sleeps would miss its next match.
  useWakeLock(feed.isCompeting);
  if (failure) return <FailureScreen failure={failure} />;
  if (!playing) return <TournamentPage feed={feed} />;
  const { seat, news } = playing;
  const exit = () => feed.playing === playing && feed.comeBack();
  return (
    <ContestMatch
      key={seat.room}
      seat={seat}
      address={entryAddress(code)}
      title={`${stageLine(news)} · table ${news.you?.table?.table}`}
      cost={
        news.format === 'swiss'
          ? 'You forfeit it, and stay in the tournament.'
          : 'You forfeit it, and are out.'
      }
      onResult={() => (playing.isOver = true)}
      outcome={({ unsaved }) => <WayBack exit={exit} waits={!!unsaved} />}
      exit={(failure) => {
        if (failure && !failure.byOperator) toast(failure.message);
        exit();
      }}
    />
  );
}

function WayBack({ exit, waits }: { exit(): void; waits: boolean }) {
  useInterval(exit, waits ? null : RESULTS_MS);
  return (
    <>
      <div class="row wrap">
        <ActionButton class="primary" action={exit}>
          Continue
        </ActionButton>
      </div>
      {!waits && <small>You go back to the tournament in a moment.</small>}
    </>
  );
}

/** The tournament as anyone sees it, from the first entry to long after the podium. */
function TournamentPage({ feed }: { feed: EntrantFeed }) {
  const { code, news, tournament, isCompeting } = feed;
  const live = useLiveRoom();
  const leave = useAction(navigate, { question: LEAVING });
  useListener(document, 'click', (click: MouseEvent) => {
    const link = linkOf(click);
    if (!link || !isCompeting) return;
    click.preventDefault();
    leave.run(link.href);
  });

  // Even in a tab of its own, the big screen or a replay would hide this page, which then takes no seat.
  const mayWander = !isCompeting && (!!news || tournament?.phase === 'finished');
  const tabs = hostKeyOf(code)
    ? [[organiserAddress(code), 'Organise']]
    : mayWander
      ? [[screenAddress(code), 'Big screen']]
      : [];
  return (
    <Page id="tournament" title="Tournament" tabs={tabs}>
      <Heading feed={feed} />
      {tournament?.phase === 'finished' && <Podium tournament={tournament} />}
      {news && (news.you || news.phase !== 'finished') && <OwnCard feed={feed} news={news} />}
      <WatchCard live={live} />
      {news && !feed.showsAll ? (
        <Leaders news={news} showAll={() => feed.showAll()} />
      ) : (
        tournament && (
          <Overview
            tournament={tournament}
            names={namesOf(tournament.standings)}
            ownPlayer={feed.player}
            actions={(table, round) => (
              <ViewLinks table={table} round={round} live={live} replays={mayWander} />
            )}
          />
        )
      )}
    </Page>
  );
}

/** The part of the page that is about the reader: the way in, or what they should do now. */
function OwnCard({ feed, news }: { feed: EntrantFeed; news: TournamentNews }) {
  const card = useRef<HTMLDivElement>(null);
  const hadFocus = card.current?.matches(':focus-within');
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) card.current?.focus();
  });
  return (
    <div id="own-card" class="card dark stack" tabIndex={-1} ref={card}>
      {feed.isWithdrawing ? (
        <>
          <h2>Withdrawing…</h2>
          <p role="status">
            You are in the tournament until the server has heard. Keep this page open, and it tells the server
            as soon as it can.
          </p>
        </>
      ) : news.you ? (
        <OwnStatus feed={feed} news={news} you={news.you} />
      ) : (
        <WayIn feed={feed} news={news} />
      )}
    </div>
  );
}

function OwnStatus({ feed, news, you }: { feed: EntrantFeed; news: TournamentNews; you: OwnEntry }) {
  const [title, advice] = ownStatus(news, you);
  const { name, rank, points, status } = you.standing;
  const isOn = news.phase !== 'finished';
  useLayoutEffect(() => speak(title), [title]);
  return (
    <>
      <p class="none">
        {isolated(name)}
        {news.phase === 'running' &&
          news.format === 'swiss' &&
          ` · ${ordinal(rank)} of ${news.entrants} · ${counted(points, 'point')}`}
      </p>
      <h2>{title}</h2>
      {advice && <p>{advice}</p>}
      {isOn && status === 'withdrawn' && (
        <ActionButton class="primary" action={() => feed.enter(playerName())}>
          Come back
        </ActionButton>
      )}
      {isOn && status === 'active' && (
        <div>
          <ActionButton class="link" question={WITHDRAWAL} action={() => feed.withdraw()}>
            Withdraw
          </ActionButton>
        </div>
      )}
    </>
  );
}

function WayIn({ feed, news }: { feed: EntrantFeed; news: TournamentNews }) {
  const open = isOpen(news);
  const terms =
    news.phase === 'running'
      ? 'It has begun, but you can play from the next round.'
      : 'You need no account, only a name.';
  return (
    <>
      <h2>{open ? 'Enter this tournament' : 'Entries have closed'}</h2>
      {feed.refusal ? (
        <p key="refusal" role="alert" class="error">
          {feed.refusal}
        </p>
      ) : (
        <p>{open ? terms : 'You can follow it here.'}</p>
      )}
      {open && <NameForm label="Enter" action={() => feed.enter(playerName())} />}
    </>
  );
}

/** Only what the news has: the leaders, and the reader. */
function Leaders({ news, showAll }: { news: TournamentNews; showAll(): void }) {
  const own = news.you?.standing;
  const rows = own && own.rank > news.leaders.length ? [...news.leaders, own] : news.leaders;
  return (
    <>
      <StandingsPanel summary={news} rows={rows} ownPlayer={own?.player} />
      <div>
        <button onClick={showAll}>Show everyone, and every match</button>
      </div>
    </>
  );
}

/** The standings and every match. */
function Overview(drawing: Drawing) {
  const { tournament, ownPlayer } = drawing;
  const { format, phase, rounds, standings } = tournament;
  const tree = format === 'knockout' ? bracketOf(tournament).slice(-BRACKET_ROUNDS) : [];
  const listed = Math.min(rounds.length, (tree[0]?.round ?? Infinity) - 1);
  const allOpen =
    phase === 'finished' && rounds.flatMap(({ matches }) => matches).length <= MOST_OPEN_MATCHES;
  return (
    <>
      {tree[0]?.round <= rounds.length && <Bracket drawing={drawing} columns={tree} />}
      <div class="columns">
        <StandingsPanel summary={tournament} rows={standings} ownPlayer={ownPlayer} />
        {listed > 0 && (
          <div class="wide">
            <RoundList drawing={drawing} count={listed} allOpen={allOpen} />
          </div>
        )}
      </div>
    </>
  );
}
