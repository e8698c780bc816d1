// A live match: what lies over its court, and the controls and lines that a replay does not have.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { rightward } from '../draw/camera.js';
import { formatTime } from '../format.js';
import { closeDialogs } from '../ui/dialog.js';
import { useFrame, useTicking } from '../ui/hooks.js';
import { Icon, SeatMark } from '../ui/labels.js';
import { speak } from '../ui/notices.js';
import { type RoomProps, SitButton } from './actions.js';
import type { Lesson } from './coach.js';
import { setStyle, setText } from './hud.js';
import { MatchScreen, type Role, Tool } from './match-screen.js';
import { Reactions } from './reactions.js';
import { turnLine, watchingLine } from './room-view.js';
import { playTune } from './sound.js';

/** The end of a pause is counted down from here. */
const COUNT_FROM_SECONDS = 3;
/** As long as the server has a bot mind the paddle of someone who drops in. */
const POINTER_MS = 3000;
/** The mode's own description speaks of opponents. */
const DAILY_AIM = 'You play alone, on the board that everyone gets today. Score all that you can.';
const SLOW_PING_MS = 150;
/** A phone held sideways has no room for the carriers' own names. */
const CARRIER_LABELS = { datagrams: 'UDP', WebSocket: 'TCP' };
/** The Smash button fills in this many steps, since each costs a repaint. */
const SWING_STEPS = 25;

const Arrows = () => (
  <>
    <kbd>←</kbd> <kbd>→</kbd>
  </>
);

const ByDevice = ({ touch, children }: { touch: string; children: ComponentChildren }) => (
  <>
    <span class="for-keys">{children}</span>
    <span class="for-touch">{touch}</span>
  </>
);

function lessonText(lesson: Lesson) {
  if (lesson === 'move')
    return (
      <>
        <ByDevice touch="Drag">
          <Arrows /> or the mouse
        </ByDevice>{' '}
        to move
      </>
    );
  if (lesson === 'smash')
    return (
      <>
        <ByDevice touch="Flick up">
          <kbd>Space</kbd>
        </ByDevice>{' '}
        as the ball lands: smash!
      </>
    );
  return {
    recover: 'A swing slows you down',
    catch: 'Catch the violet prize',
    dodge: 'Dodge the black star',
  }[lesson];
}

export function LiveScreen({ role, badge, ...props }: RoomProps & { role: Role; badge: ComponentChildren }) {
  const { visit, view, leave, openPanel } = props;
  const { match, send } = visit;
  const [lesson, setLesson] = useState<Lesson | null>(null);
  useFrame((now) => setLesson(match.frame(now)));
  const isPlaying = view.room.phase === 'playing';
  const overlay = (
    <>
      <div id="lessons" role="status">
        {isPlaying && lesson && (
          <p key={lesson} data-lesson={lesson}>
            {lessonText(lesson)}
          </p>
        )}
      </div>
      <PaddlePointer {...props} />
      <Interruption {...props} />
    </>
  );
  const tools = (
    <>
      {(view.hosting || view.alone) && isPlaying && (
        <Tool class="pause" label="Pause" shortcut="P" onClick={() => send({ type: 'pause', paused: true })}>
          <Icon path="M8 5v14M16 5v14" />
        </Tool>
      )}
      {openPanel && (
        <Tool class="open-room" label="Seats and invitation" onClick={openPanel}>
          <Icon path="M3 20a6 6 0 0 1 12 0M9 11a3.5 3.5 0 1 0-.1 0M19 6v6M16 9h6" />
        </Tool>
      )}
    </>
  );
  const foot = role === 'player' ? <PlayerFoot {...props} /> : role === 'queued' && <Bench {...props} />;
  const { welcome } = match.view ?? view;
  return (
    <MatchScreen
      stage={match.stage}
      setup={welcome}
      title={welcome.room}
      choose={isPlaying ? (option) => send({ type: 'choose', option }) : undefined}
      {...{ role, leave, badge, overlay, foot, tools }}
    />
  );
}

/** Shows their paddle to someone who takes a seat in mid-match. */
function PaddlePointer({ visit, view: { welcome, room } }: RoomProps) {
  const { seat } = welcome;
  const pointer = useRef<HTMLParagraphElement>(null);
  const isPlaying = seat != null && room.phase === 'playing';
  // The screen is drawn afresh for each seat, so play that is under way when this appears is new to the player.
  const [isShown, setShown] = useState(isPlaying);
  const until = useRef(Infinity);
  useLayoutEffect(() => void (isPlaying && closeDialogs()), [isPlaying]);
  useLayoutEffect(() => void (isShown && speak('You guard the bottom wall.')), [isShown]);
  useFrame((now) => {
    if (!pointer.current) return;
    until.current = Math.min(until.current, now + POINTER_MS);
    setShown(now < until.current);
    setStyle(pointer.current, '--at', String(0.5 + (visit.match.paddleShare - 0.5) * rightward(seat ?? 0)));
  });
  return (
    isShown &&
    isPlaying && (
      <p id="paddle-pointer" aria-hidden="true" ref={pointer}>
        This is you
      </p>
    )
  );
}

/** The countdown, and the pause. */
function Interruption({ visit, view: { welcome, room, hosting, alone } }: RoomProps) {
  const seconds = useTicking(() => visit.secondsLeft());
  const { seat } = welcome;
  const isPaused = room.phase === 'paused';
  const isResuming = isPaused && seconds != null && seconds <= COUNT_FROM_SECONDS;
  const count = room.phase === 'countdown' || isResuming ? (seconds ?? 0) : 0;
  const counted = useRef(0);
  useLayoutEffect(() => {
    if (count === counted.current) return;
    // A player must see the count, and have the controls when it ends.
    if (!counted.current && seat != null) closeDialogs();
    counted.current = count;
    playTune(count ? 'count' : 'start');
    speak(String(count || 'Go'));
  });
  const aim = room.contest === 'daily' ? DAILY_AIM : welcome.rules.description;
  return (
    <>
      <div id="countdown" class={isResuming ? 'overlay veil' : 'overlay'} hidden={!count}>
        <b id="count" aria-hidden="true">
          {count}
        </b>
        <p id="aim">{isPaused ? 'Play resumes.' : aim}</p>
        {welcome.rules.journey && (
          <ul class="hint">
            {welcome.rules.journey.stars.map((feat) => (
              <li key={feat}>★ {feat}</li>
            ))}
          </ul>
        )}
        {seat != null && (
          <p class="hint">
            <SeatMark seat={seat} /> You guard the bottom wall.{' '}
            <ByDevice touch="Drag to move.">
              <Arrows /> or the mouse
            </ByDevice>
          </p>
        )}
      </div>
      {isPaused && !isResuming && (
        <div id="paused" class="overlay veil">
          <h2 aria-live="polite">Paused</h2>
          <p>
            {room.waiting
              ? 'Waiting for the players to come back.'
              : !alone && 'The host has stopped the clock.'}
          </p>
          <b>{!alone && seconds && `Resumes within ${formatTime(seconds)}`}</b>
          {(hosting || alone) && !room.waiting && (
            <button class="resume primary" onClick={() => visit.send({ type: 'resume' })}>
              Resume
            </button>
          )}
        </div>
      )}
    </>
  );
}

function PlayerFoot({ visit, view }: RoomProps) {
  const smash = useRef<HTMLButtonElement>(null);
  const ping = useRef<HTMLSpanElement>(null);
  useFrame(() => {
    const { roundTrip, carrier } = visit.session;
    setText(ping.current, roundTrip == null ? '' : `${CARRIER_LABELS[carrier]} ${Math.round(roundTrip)} ms`);
    ping.current?.classList.toggle('slow', (roundTrip ?? 0) > SLOW_PING_MS);
    const [button, { swing }] = [smash.current, visit.match];
    if (!button || !swing) return;
    if (button.dataset.phase !== swing.phase) button.dataset.phase = swing.phase;
    const steps = swing.phase === 'swinging' ? 0 : Math.floor(swing.share * SWING_STEPS);
    setStyle(button, '--share', `${(steps * 100) / SWING_STEPS}%`);
  });
  return (
    <>
      <div id="thumbs">
        <button id="smash" tabIndex={-1} hidden={!visit.match.swing} ref={smash}>
          <span>
            <kbd class="for-keys">Space</kbd> Smash
          </span>
        </button>
        <p id="pad" class="for-touch" aria-hidden="true">
          ‹ drag anywhere ›
        </p>
      </div>
      <p id="legend" class="for-keys">
        <span>
          <Arrows /> move
        </span>{' '}
        <span>
          <kbd>M</kbd> mute
        </span>{' '}
        <span>
          <kbd>F</kbd> full screen
        </span>
      </p>
      <small id="link-state">
        <span id="ping" title="Ping, over datagrams (UDP) or the WebSocket (TCP)" ref={ping} />{' '}
        <span class="watching">{watchingLine(view)}</span>
      </small>
    </>
  );
}

const Bench = ({ visit, view }: RoomProps) => (
  <div id="bench" class="row wrap">
    <b class="turn" role="status">
      {turnLine(view)}
    </b>
    <SitButton visit={visit} view={view} look="small" />
    <Reactions send={visit.send} />
  </div>
);
