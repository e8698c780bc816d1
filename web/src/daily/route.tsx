// The daily board: a day's table, and an attempt at today's.

// First, so that the other sheets can override it.
import '../ui/page.css';
import { useState } from 'preact/hooks';
import type { Daily } from '../../types/wire';
import { absoluteUrl, requestJson } from '../api.js';
import { ContestMatch, loadReservation } from '../contest/match.js';
import { NameForm, Ranking, Reserving } from '../contest/parts.js';
import { requestSettled } from '../contest/socket.js';
import { counted, formatScore, ordinal } from '../format.js';
import { playerKey } from '../identity.js';
import { type RouteProps, redirect } from '../navigation.js';
import type { Failure } from '../net/connection.js';
import { Figures, ReplayLink } from '../records/parts.js';
import { loadItem, saveItem } from '../storage.js';
import { useInterval } from '../ui/hooks.js';
import { ActionButton, Loaded, useData } from '../ui/requests.js';
import { Page, Panel } from '../ui/page.js';
import { FailureScreen } from '../ui/screen.js';
import { CopyButton } from '../ui/share.js';
import { addDays, attemptLine, dayName, nextBoardLine, streakLine } from './wording.js';
import './daily.css';

const ADDRESS = '?daily';
/** An attempt belongs to the day on which it began, which may be over when it ends. */
const ATTEMPT_DAY = 'daily-attempt';
/** Set if the player already had a score for that day. */
const PRACTICE = 'daily-practice';

const pathOf = (day: string | null) => (day ? `daily?day=${encodeURIComponent(day)}` : 'daily');

export default function DailyBoard({ query }: RouteProps) {
  const day = query.get('daily');
  const [seat, setSeat] = useState(() => (day ? null : loadReservation(ADDRESS)));
  const [isReserving, setReserving] = useState(false);
  const [failure, setFailure] = useState<Failure>();

  function play({ day, you }: Daily) {
    saveItem(ATTEMPT_DAY, day, 'sessionStorage');
    saveItem(PRACTICE, you ? 'yes' : '', 'sessionStorage');
    setReserving(true);
  }
  if (failure) return <FailureScreen failure={failure} />;
  if (!seat)
    return isReserving ? (
      <Reserving wish={{ daily: true }} reserved={setSeat} failed={setFailure} />
    ) : (
      <DayPage day={day} play={play} />
    );
  const isPractice = !!loadItem(PRACTICE, 'sessionStorage');
  return (
    <ContestMatch
      seat={seat}
      address={ADDRESS}
      badge={isPractice && <small id="practice">Practice</small>}
      cost={
        isPractice
          ? undefined
          : 'If this is your first attempt today, the points that you have now are your score.'
      }
      exit={() => redirect(ADDRESS)}
      outcome={({ id, unsaved }) => (
        <>
          {!unsaved && <Attempt match={id} />}
          <div class="row wrap">
            <a class="button primary" href={ADDRESS}>
              See today’s table
            </a>
          </div>
        </>
      )}
    />
  );
}

/** What became of an attempt that has ended. */
function Attempt({ match }: { match: string }) {
  const path = pathOf(loadItem(ATTEMPT_DAY, 'sessionStorage'));
  const data = useData(
    () => requestSettled<Daily>(path, ({ you, pending }) => !!you || !pending, { key: playerKey() }),
    [match],
  );
  return (
    <div role="status">
      <Loaded data={data}>
        {(board) => (
          <>
            <p class="lead">{attemptLine(board, match)}</p>
            <OwnScore {...board} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function DayPage({ day, play }: { day: string | null; play(board: Daily): void }) {
  const data = useData(async () => {
    const board = await requestJson<Daily>(pathOf(day), { key: playerKey() });
    return { board, endsAt: Date.now() + (board.ends_in_ms || Infinity) };
  }, [day]);
  useInterval(() => data.value && Date.now() >= data.value.endsAt && redirect(ADDRESS), 1000);
  return (
    <Page id="daily" title="Daily board">
      <Loaded data={data}>
        {({ board }) => (
          <>
            <div class="heading">
              <p class="caption">{dayName(board.day)}</p>
              <h1>Daily board</h1>
              <p class="none">
                {board.ends_in_ms
                  ? `${nextBoardLine(board.ends_in_ms)}, at midnight UTC.`
                  : 'This day is over.'}
              </p>
            </div>
            <div class="columns">
              <div class="card dark stack">
                <OwnScore {...board} />
                <Offer board={board} play={() => play(board)} />
              </div>
              <DayTable {...board} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Offer({ board, play }: { board: Daily; play(): void }) {
  if (!board.ends_in_ms)
    return (
      <a class="button primary" href={ADDRESS}>
        Today’s board
      </a>
    );
  return (
    <>
      {!board.you && (
        <p>
          Everyone gets the same bricks today, and plays alone. Your first attempt is your score, even if you
          leave it.
        </p>
      )}
      <p>{streakLine(board) || null}</p>
      {board.you ? (
        <ActionButton action={play}>Play again, for practice</ActionButton>
      ) : (
        <NameForm label="Play today’s board" action={play} />
      )}
    </>
  );
}

/** The player's counted attempt in figures, and the line to share. */
function OwnScore({ you, players, streak, share }: Daily) {
  if (!you) return null;
  const line = `${share} ${absoluteUrl(ADDRESS)}`;
  return (
    <div class="daily-score stack">
      <Figures
        kind="daily"
        of={{
          Score: formatScore(you.score),
          [`of ${formatScore(players)}`]: ordinal(you.rank),
          'Day streak': String(streak),
        }}
      />
      <div class="row wrap">
        <p class="share grow">{line}</p>
        <CopyButton class="fill" text={line}>
          Copy to share
        </CopyButton>
      </div>
    </div>
  );
}

/** The best of the day, and the player wherever they stand. */
function DayTable({ day, players, table, you, ends_in_ms }: Daily) {
  const rows = !you || table.some(({ player }) => player === you.player) ? table : [...table, you];
  return (
    <Panel title={players ? counted(players, 'player') : 'The day’s table'}>
      <Ranking
        empty={ends_in_ms ? 'Nobody has played it yet. Be the first.' : 'Nobody played that day.'}
        ownPlayer={you?.player}
        rows={rows.map((row) => ({
          ...row,
          value: formatScore(row.score),
          action: <ReplayLink id={row.id} label={row.name} />,
        }))}
      />
      {rows.length < players && <small>Of any network but yours, the best three are listed.</small>}
      <a href={`?daily=${addDays(day, -1)}`}>‹ The day before</a>
    </Panel>
  );
}
