// The page while it is in a room: the screen for the room's phase, and the question before leaving.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { GameOver, Welcome } from '../../types/wire';
import { request } from '../api.js';
import { journeyAddress } from '../modes.js';
import { type RoomRequest, navigate } from '../navigation.js';
import type { Session } from '../net/session.js';
import { Dialog, ask } from '../ui/dialog.js';
import { JoinForm } from '../ui/home.js';
import { useBack, useLatest, useListener, useModel, useWakeLock } from '../ui/hooks.js';
import { Marks } from '../ui/labels.js';
import { OnTop } from '../ui/notices.js';
import { useAction, useChunk, useData } from '../ui/requests.js';
import { FailureScreen, Fetched, Waiting } from '../ui/screen.js';
import { LiveScreen } from './live-screen.js';
import type { RoomPanel } from './lobby.js';
import { useRole } from './match-screen.js';
import { Bubbles } from './reactions.js';
import { Results } from './results.js';
import { type RoomView, costOfLeaving } from './room-view.js';
import { Visit } from './visit.js';

/** How often a page that has been cut off asks whether the server is back. */
const RECHECK_MS = 3000;

const fetchLobby = () => import('./lobby.js');

/** What a tournament, the ranked queue, the daily board or the editor puts around one match. */
export interface Contest {
  /** Stays in the address bar. */
  address: string;
  /** The screen until the countdown. */
  lobby(session: Session): ComponentChildren;
  /** Goes under the results, in place of the next match. */
  outcome(result: GameOver, welcome: Welcome): ComponentChildren;
  /** Goes after the mode's name. */
  badge?: ComponentChildren;
  /** Called after each change but a batch. */
  changed?(session: Session): void;
  /** Called by the ✕, and by Back before the result or a failure. */
  leave(): void;
}

interface RoomOptions {
  request: RoomRequest;
  contest?: Contest;
  /** Goes beside every screen of the room. */
  beside?: (view: RoomView) => ComponentChildren;
}

/** It joins when it is mounted and leaves when it is unmounted, so give it a key for another room. */
export function Room({ request, contest, beside }: RoomOptions) {
  const latest = useLatest(contest);
  const visit: Visit = useModel(
    (changed) =>
      new Visit(request, contest?.address, () => {
        latest.current?.changed?.(visit.session);
        changed();
      }),
  );
  const { session, view, screen, spectating } = visit;
  const { failure, result } = session;
  /** Null while the panel's dialog is closed. */
  const [panel, setPanel] = useState<{ RoomPanel: typeof RoomPanel } | null>(null);
  const opening = useAction(async () => setPanel(await fetchLobby()));
  // The court stays on the screen for a moment after the result, which is the time to fetch these.
  const lists = useChunk(!!result && !contest, () => import('./results-lists.js'));

  // The court keeps the layout that it was played in until the results replace it.
  const seat = (screen === 'match' ? visit.match.view : view)?.welcome.seat;
  const role = seat != null ? 'player' : spectating ? 'spectator' : 'queued';
  useRole(role);
  useWakeLock(!failure || visit.isCutOff);
  useListener(document, 'visibilitychange', () => visit.visibilityChanged());
  useListener(window, 'pagehide', () => visit.keepSeat(true));
  useListener(window, 'pageshow', () => visit.keepSeat(false));

  async function leave(isBack = false) {
    if (contest) return contest.leave();
    const text = view && costOfLeaving(view, spectating, isBack);
    if (view?.alone && view.room.phase === 'playing') visit.send({ type: 'pause', paused: true });
    if (!text || (await ask({ title: 'Leave the room?', text, yes: 'Leave', no: 'Stay' })))
      navigate(view?.welcome.rules.journey ? journeyAddress(view.room.mode!) : './');
  }
  useBack(() => {
    const hasMuchToLose = contest ? !result : view && costOfLeaving(view, spectating, true);
    if (failure || !hasMuchToLose) return false;
    visit.holdAddress();
    leave(true);
    return true;
  });

  function screenOfPhase() {
    if (failure && screen === 'failure') return <Failed visit={visit} isContest={!!contest} />;
    if (contest && (screen === 'waiting' || screen === 'lobby')) return contest.lobby(session);
    if (!view || screen === 'waiting') return <Waiting />;
    const props = {
      visit,
      view,
      leave: () => leave(),
      openPanel: contest ? undefined : () => opening.run(),
    };
    if (screen === 'lobby')
      return <Fetched chunk={fetchLobby} show={({ Lobby }) => <Lobby {...props} isPanelOpen={!!panel} />} />;
    const { bot_level, seats } = view.room;
    const badge =
      bot_level && seats.some((occupant) => occupant?.bot) ? (
        <small id="level-badge">Level {bot_level} bots</small>
      ) : (
        contest?.badge
      );
    if (screen !== 'results' || !result) return <LiveScreen {...props} role={role} badge={badge} />;
    if (view.welcome.rules.journey && !contest && !spectating)
      return (
        <Fetched
          key={result.id}
          chunk={() => import('./board-results.js')}
          show={({ BoardResults }) => <BoardResults {...props} result={result} />}
        />
      );
    return (
      <Results
        key={result.id}
        {...props}
        result={result}
        lists={lists}
        outcome={contest?.outcome(result, view.welcome)}
      />
    );
  }
  return (
    <>
      {screenOfPhase()}
      {view && beside?.(view)}
      {view && panel && (
        <Dialog id="room-dialog" title="This room" onClose={() => setPanel(null)}>
          <panel.RoomPanel visit={visit} view={view} />
        </Dialog>
      )}
      <OnTop>
        {(session.status === 'reconnecting' || session.stalled) && (
          <div id="reconnecting" class="row wrap" role="alert">
            <Marks how="busy" /> Connection lost. Reconnecting…
          </div>
        )}
        <Bubbles />
      </OnTop>
    </>
  );
}

function Failed({ visit, isContest }: { visit: Visit; isContest: boolean }) {
  const failure = visit.session.failure!;
  const room = isContest ? null : visit.credentials.room;
  return (
    <FailureScreen failure={failure} room={room} watching={visit.spectating}>
      {visit.isCutOff ? (
        <Comeback visit={visit} />
      ) : (
        room && failure.code === 'room_not_found' && <JoinForm wrong={room} />
      )}
    </FailureScreen>
  );
}

/** Joins again once the server answers, since nobody stands by a big screen to press a button. */
function Comeback({ visit }: { visit: Visit }) {
  const { value: answer } = useData(() => request('notices'), [], RECHECK_MS);
  useLayoutEffect(() => void (answer && visit.joinAgain()), [answer, visit]);
  return <p id="comeback">This page goes back in by itself as soon as the server answers.</p>;
}
