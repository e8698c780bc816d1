// The screen of a match, live or replayed. A `Stage` draws the court and fills in the readings.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RulesSheet } from '../../types/wire';
import type { MatchSetup } from '../net/scene.js';
import { useStore } from '../ui/hooks.js';
import { CROSS, Icon, Marks, SeatMark, sideColours } from '../ui/labels.js';
import { notice } from '../ui/notices.js';
import { useChunk } from '../ui/requests.js';
import { Screen } from '../ui/screen.js';
import type { Announcement } from './announcements.js';
import { isOnSurface } from './controls.js';
import { scoreLines } from './hud.js';
import { isMuted, setMuted } from './sound.js';
import type { Stage } from './stage.js';

/** How long the operator's announcement heads the feed. The bar shows it again after the match. */
const NOTICE_MS = 25_000;

export type Role = 'player' | 'queued' | 'spectator' | 'replay';

/** Tells the style sheets whom the page is for. */
export function useRole(role: Role) {
  useLayoutEffect(() => {
    document.body.dataset.role = role;
  }, [role]);
}

export const useRunParts = ({ run }: RulesSheet) => useChunk(!!run, () => import('./run/parts.js'));

interface MatchScreenProps {
  stage: Stage;
  setup: MatchSetup;
  role: Role;
  title?: string;
  leave: () => void;
  /** After the mode's name. */
  badge?: ComponentChildren;
  /** Over the court. */
  overlay?: ComponentChildren;
  /** Under the readings. */
  foot?: ComponentChildren;
  /** Before the buttons that every match has. */
  tools?: ComponentChildren;
  /** Takes one of a run's offered upgrades. Absent while that cannot be done. */
  choose?: (option: number) => void;
}

/** Draws afresh for another mode or seat, so that nothing is left of what the stage wrote. */
export function MatchScreen(props: MatchScreenProps) {
  const { setup, role, title } = props;
  useRole(role);
  return (
    <Screen
      id="match"
      class={setup.rules.team ? 'dark team-mode' : 'dark'}
      title={title}
      label="Match"
      style={sideColours(setup.rules)}
    >
      <Layout key={JSON.stringify([setup.seat, setup.rules])} {...props} />
    </Screen>
  );
}

function Layout({ stage, setup, role, leave, badge, overlay, foot, tools, choose }: MatchScreenProps) {
  const run = useRunParts(setup.rules);
  const court = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => stage.attach(court.current!.closest('section')!, court.current!), [stage]);
  // Safari takes a drag from the screen's edge for Back, unless the touch is cancelled. Pointer events still come.
  const holdTouch = (touch: TouchEvent) =>
    role === 'player' && isOnSurface(touch) && touch.cancelable && touch.preventDefault();
  useLayoutEffect(() => {
    const screen = court.current!.closest('section')!;
    screen.addEventListener('touchstart', holdTouch, { passive: false });
    return () => screen.removeEventListener('touchstart', holdTouch);
  });
  return (
    <div id="hud">
      <div id="status">
        <h1 id="mode-name" class="mode" dir="auto">
          {(setup.rules.journey ?? setup.rules).name}
        </h1>
        {badge}
        <dl id="clocks" class="wrap">
          <Gauge kind="time" />
          <Gauge kind="elapsed" label="Played" />
        </dl>
      </div>
      <ol id="scores" aria-label="Scores">
        {scoreLines(setup).map((seats) => (
          <li key={seats[0]} class={`seat-${seats[0]} ${seats[0] === setup.seat ? 'own' : ''}`} hidden>
            <Marks seats={seats} />
            <bdi class="name clipped" />
            <small class="clipped">
              <span class="note" />
              <span class="standing" />
            </small>
            <b class="points" />
          </li>
        ))}
      </ol>
      <div id="court-area">
        <div id="court" class="court" role="group" aria-label="The court" ref={court}>
          <Headlines stage={stage} />
          {overlay}
        </div>
      </div>
      <dl id="meters" class="wrap">
        <Gauge kind="team" label="Team score" />
        <Gauge kind="lives" label="Lives" />
        <Gauge kind="level" label="Level" />
        <Gauge kind="game-clock" />
        <Gauge kind="morale" label="Morale" />
        <Gauge kind="backlog" label="Backlog" />
        <Gauge kind="exit target" label="Take the exit" />
        {setup.rules.targets.map((text, index) => (
          <Gauge key={index} kind="target" label={text} />
        ))}
      </dl>
      {run && <run.RunHud stage={stage} setup={setup} choose={choose} />}
      <Feed stage={stage} />
      <div id="foot">{foot}</div>
      <nav id="tools" class="wrap" aria-label="Match">
        {tools}
        <MuteButton />
        {document.fullscreenEnabled && (
          <Tool id="fullscreen" label="Full screen" shortcut="F" onClick={toggleFullscreen}>
            <Icon path="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5" />
          </Tool>
        )}
        <LeaveLink id="leave" class="button" aria-label="Leave" title="Leave" leave={leave}>
          <Icon path={CROSS} />
        </LeaveLink>
      </nav>
    </div>
  );
}

const Gauge = ({ kind, label }: { kind: string; label?: string }) => (
  <div class={`gauge ${kind}`} hidden>
    <dt>{label}</dt>
    <dd />
    <dd class="bar" />
  </div>
);

const Line = ({ line: { seat, text } }: { line: Announcement }) => (
  <>
    {seat != null && <SeatMark seat={seat} />}
    <span>{text}</span>
  </>
);

function Headlines({ stage }: { stage: Stage }) {
  return (
    <div id="headlines" aria-hidden="true">
      {useStore(stage.headlines).map((line) => (
        <p key={line}>
          <Line line={line} />
        </p>
      ))}
    </div>
  );
}

function Feed({ stage }: { stage: Stage }) {
  const said = useStore(notice);
  // One that came before the match has been seen in the bar.
  const [seen, setSeen] = useState(said);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setSeen(said), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [said]);
  return (
    <ul id="feed" aria-label="Latest events">
      {said?.id && said !== seen && (
        <li key={said} class="operator" dir="auto">
          {said.text}
        </li>
      )}
      {useStore(stage.feed).map((line) => (
        <li key={line}>
          <Line line={line} />
        </li>
      ))}
    </ul>
  );
}

export function Tool({
  label,
  shortcut,
  ...button
}: ComponentProps<'button'> & { label: string; shortcut?: string }) {
  return <button aria-label={label} title={shortcut ? `${label} (${shortcut})` : label} {...button} />;
}

function MuteButton() {
  const [muted, show] = useState(isMuted);
  const toggle = () => {
    setMuted(!isMuted());
    show(isMuted());
  };
  const sound = muted ? 'M16 9l6 6m0-6l-6 6' : 'M16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12';
  return (
    <Tool id="mute" label="Mute" shortcut="M" aria-pressed={muted} onClick={toggle}>
      <Icon path={`M3 9v6h4l5 4V5L7 9z${sound}`} />
    </Tool>
  );
}

function toggleFullscreen() {
  (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen()
  ).catch(() => {});
}

/** It leads to the front page, but `leave` decides, since it may have to ask first. */
export function LeaveLink({
  leave,
  children = 'Leave',
  ...link
}: ComponentProps<'a'> & { leave: () => void }) {
  const press = (click: Event) => {
    click.preventDefault();
    leave();
  };
  return (
    <a {...(link as object)} href="./" onClick={press}>
      {children}
    </a>
  );
}
