// The end of a journey's board: its stars, and the way on.

import { useLayoutEffect } from 'preact/hooks';
import type { BoardSheet, GameOver, Welcome } from '../../types/wire';
import { counted, dotted, formatTime } from '../format.js';
import { journeyAddress } from '../modes.js';
import { enterRoom } from '../navigation.js';
import { Actions, type RoomProps } from './actions.js';
import { LeaveLink } from './match-screen.js';
import { LineUp, QueueChips } from './people.js';
import { Reactions } from './reactions.js';
import { speak } from '../ui/notices.js';
import { ActionButton, useData } from '../ui/requests.js';
import { Screen } from '../ui/screen.js';
import {
  BoardPicture,
  Feats,
  Stars,
  boardTitle,
  countStars,
  fetchMap,
  fetchProgress,
  openBoard,
} from '../campaign/board.js';
import { ChooseBoard } from './board-choice.js';
import './board-results.css';

const PICTURE_PIXELS = 950;

type Props = RoomProps & { result: GameOver };

export function BoardResults({ result, ...props }: Props) {
  const { visit, view, leave, openPanel } = props;
  const { welcome, room, people } = view;
  const [mode, board, earned] = [room.mode ?? '', welcome.rules.journey!, result.journey?.stars];
  // The screen is whole without either of these.
  const map = useData(() => fetchMap(mode), [mode]).value;
  const kept = useData(() => fetchProgress(mode), [mode]).value?.stars[board.number - 1];
  const hasNext = !!result.won && board.number < board.boards;
  const shown = map?.boards[board.number - Number(!hasNext)];
  const title = hasNext ? 'Board won!' : result.won ? 'Journey’s end!' : 'Not this time';
  const [caveat, keepsNone] = caveatOf(result, welcome);
  const said = `${title} ${counted(countStars(earned), 'star')}.`;
  useLayoutEffect(() => speak(said), [said]);
  const misses = Math.max(...result.stats.map((stats) => stats?.misses ?? 0));
  const isAlone = result.stats.filter(Boolean).length === 1;
  const figures = dotted(
    formatTime(Math.ceil(result.ticks / welcome.physics_hz)),
    `${isAlone ? '' : 'up to '}${counted(misses, 'miss', 'misses')}${isAlone ? '' : ' each'}`,
    counted(Math.max(...result.scores), 'point'),
  );
  return (
    <Screen id="results" data-match={result.id} class="split journey" title={welcome.room} label={title}>
      <div class="sheet">
        <header>
          <div class="row wrap">
            <p id="series" class="caption grow" dir="auto">
              {boardTitle(board)}
            </p>
            <nav class="row wrap links">
              <a id="watch-replay" href={`?replay=${encodeURIComponent(result.id)}`} target="_blank">
                Replay
              </a>
              <button class="open-room link" onClick={openPanel}>
                Room
              </button>
              <LeaveLink leave={leave}>Map</LeaveLink>
            </nav>
          </div>
          <div class="row wrap">
            <h1 id="verdict">{title}</h1>
            <Stars board={board} earned={earned} />
          </div>
          <p id="reason" class="lead">
            {result.won ? figures : result.reason}
          </p>
        </header>
        <Feats board={board} earned={earned} kept={kept} />
        {result.won && caveat && <small>{caveat}</small>}
        {view.hosting || room.host_id == null ? (
          <WayOn
            {...props}
            board={board}
            hasNext={hasNext && (view.hosting || !keepsNone)}
            isWon={!!result.won}
          />
        ) : (
          <>
            <p>The host chooses the next board.</p>
            <Actions visit={visit} view={view} />
          </>
        )}
        {hasNext && shown && (
          <div id="up-next">
            <h2 class="caption" dir="auto">
              Next: {boardTitle(shown)}
            </h2>
            <p dir="auto">{shown.description}</p>
            <Feats board={shown} />
          </div>
        )}
        {people.length > 1 && (
          <>
            <LineUp view={view} />
            <QueueChips view={view} title="Then" />
            <Reactions send={visit.send} />
          </>
        )}
      </div>
      {map && shown && (
        <figure id="poster" class="art">
          <BoardPicture map={map} board={shown} pixels={PICTURE_PIXELS} />
          <figcaption class="caption">{hasNext ? 'Up next' : board.name}</figcaption>
        </figure>
      )}
    </Screen>
  );
}

/** Why the server keeps fewer of the team's stars for this person, if it does, and whether it keeps none. */
function caveatOf({ participants = [], ticks }: GameOver, { id, player }: Welcome): [string?, boolean?] {
  const own = participants.filter(({ person }) => person === id);
  const steered = own.reduce((sum, { from = 0, to = 0, minded = 0 }) => sum + to - from - minded, 0);
  if (!player) return ['This browser stores nothing, so it cannot keep stars.', true];
  if (steered < Math.floor(ticks / 2))
    return ['Stars are kept for those who steered for half of the match.', true];
  if (participants.some(({ bot, program }) => bot || program))
    return ['With a bot in the team, only the first star is kept.'];
  const playedAll = own.some(({ from, left, minded = 0 }) => !from && !left && minded * 10 <= ticks);
  return playedAll ? [] : ['You missed a part of the match, so you keep only the first star.'];
}

function WayOn({
  visit,
  view,
  board,
  hasNext,
  isWon,
}: RoomProps & { board: BoardSheet; hasNext: boolean; isWon: boolean }) {
  const mode = view.room.mode ?? '';
  // Quick play has no host to change its board, so going on takes a room of one's own.
  async function next() {
    if (!view.hosting) return enterRoom(await openBoard(mode, board.number + 1, true));
    visit.send({ type: 'set_board', board: board.number + 1 });
    visit.send({ type: 'start' });
  }
  return (
    <div class="actions row wrap">
      {hasNext && (
        <ActionButton class="primary" data-first action={next}>
          Next board
        </ActionButton>
      )}
      <ActionButton
        class={isWon ? undefined : 'primary'}
        data-first={isWon ? undefined : ''}
        action={() => visit.send({ type: view.hosting ? 'start' : 'ready' })}
      >
        Try again
      </ActionButton>
      {view.people.length > 1 ? (
        <ChooseBoard visit={visit} view={view} />
      ) : (
        isWon &&
        !hasNext && (
          <a class="button primary" data-first href={journeyAddress(mode)}>
            See the map
          </a>
        )
      )}
    </div>
  );
}
