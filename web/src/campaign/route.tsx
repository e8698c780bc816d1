// A journey's map: the campaign's, or with `?journey=` another mode's.

// First, so that the other sheets can override it.
import '../ui/page.css';
import { useState } from 'preact/hooks';
import type { JourneyMap, JourneyProgress, MapBoard } from '../../types/wire';
import { CAMPAIGN } from '../modes.js';
import { type RouteProps, enterRoom } from '../navigation.js';
import { GoOn } from '../go-on.js';
import { Dialog } from '../ui/dialog.js';
import { useIsMounted } from '../ui/hooks.js';
import { Page } from '../ui/page.js';
import { ActionButton, Loaded, useData } from '../ui/requests.js';
import {
  BoardPicture,
  Feats,
  Stars,
  boardTitle,
  countStars,
  fetchMap,
  fetchProgress,
  openBoard,
} from './board.js';
import './map.css';

const PIXELS = { card: 760, stop: 304 };

interface Journey {
  mode: string;
  map: JourneyMap;
  progress: JourneyProgress;
}

export default function Route({ query }: RouteProps) {
  const mode = query.get('journey') || CAMPAIGN;
  const data = useData(() => Promise.all([fetchMap(mode), fetchProgress(mode)]), [mode]);
  return (
    <Page id="campaign" title={data.value?.[0].title ?? 'Campaign'}>
      {!data.value && <h1 class="unseen">Campaign</h1>}
      <Loaded data={data}>{([map, progress]) => <Trail mode={mode} map={map} progress={progress} />}</Loaded>
    </Page>
  );
}

/** The furthest board, or once that is won, the first that has a star left to earn. */
function suggested({ map: { boards }, progress: { reached, stars } }: Journey) {
  const furthest = boards[reached - 1];
  if (!stars[reached - 1]?.[0]) return furthest;
  return boards.find((_, index) => stars[index].includes(false)) ?? furthest;
}

function Trail(journey: Journey) {
  const { map, progress } = journey;
  const [chosen, choose] = useState<MapBoard | null>(null);
  const next = suggested(journey);
  const all = map.boards.flatMap(({ stars }) => stars).length;
  return (
    <>
      <div class="heading">
        <p id="star-count" class="caption">{`${countStars(progress.stars.flat())} of ${all} stars`}</p>
        <h1 class="mode" dir="auto">
          {map.title}
        </h1>
      </div>
      <GoOn mode={journey.mode} what="board" />
      <div id="next-board" class="card dark">
        <BoardCard journey={journey} board={next} heading />
      </div>
      <ol id="trail" aria-label="Boards">
        {map.boards.map((board, index) => {
          const isOpen = board.number <= progress.reached;
          return (
            <li key={board.number} class={board.number < progress.reached ? 'passed' : isOpen ? '' : 'shut'}>
              <button aria-current={board === next ? 'step' : undefined} onClick={() => choose(board)}>
                <BoardPicture map={map} board={board} pixels={PIXELS.stop} />
                <span class="sign">
                  <span dir="auto">{boardTitle(board)}</span>
                  {isOpen ? <Stars board={board} earned={progress.stars[index]} /> : <small>Locked</small>}
                </span>
              </button>
            </li>
          );
        })}
      </ol>
      <div class="row wrap links">
        <p class="none">Your stars are kept with your key.</p>
        <a href="./?me">Take it to another device</a>
      </div>
      {chosen && (
        <Dialog title={boardTitle(chosen)} onClose={() => choose(null)}>
          <BoardCard journey={journey} board={chosen} />
        </Dialog>
      )}
    </>
  );
}

function BoardCard({ journey, board, heading }: { journey: Journey; board: MapBoard; heading?: boolean }) {
  const { mode, map, progress } = journey;
  const isShown = useIsMounted();
  const open = (isAlone: boolean) => async () => {
    const request = await openBoard(mode, board.number, isAlone);
    if (isShown.current) enterRoom(request);
  };
  return (
    <div class="board-card">
      <BoardPicture map={map} board={board} pixels={PIXELS.card} />
      <div class="about">
        {heading && <h2 dir="auto">{boardTitle(board)}</h2>}
        <p dir="auto">{board.description}</p>
      </div>
      <Feats board={board} earned={progress.stars[board.number - 1]} />
      {board.number > progress.reached ? (
        <p class="ways none">
          Win board {board.number - 1} to open it, or join a friend who has come this far.
        </p>
      ) : (
        <div class="ways row wrap">
          <ActionButton class="primary" action={open(true)}>
            Play
          </ActionButton>
          <ActionButton action={open(false)}>With friends</ActionButton>
        </div>
      )}
    </div>
  );
}
