// A run on the match screen: its layer of the court, the builds, and the offer between two boards.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Build, Upgrade } from '../../../types/wire';
import { counted, dotted, isolated } from '../../format.js';
import type { MatchSetup } from '../../net/scene.js';
import { PAD, isPadDown } from '../controls.js';
import { playTune } from '../sound.js';
import type { Stage } from '../stage.js';
import { useFrame, useLatest, useModel, useTicking } from '../../ui/hooks.js';
import { SeatMark } from '../../ui/labels.js';
import { speak } from '../../ui/notices.js';
import { RunLayer } from './layer.js';
import { BuildChips, Emblem, UpgradeCard } from './upgrade.js';
import './hud.css';

/** A press this soon after the offer appears was meant for the ball. It is at most a quarter of the time to choose. */
const SETTLE_MS = 1000;
/** A choice that the server has not confirmed by then was lost with the connection, and can be made again. */
const CONFIRM_MS = 2000;
const HURRY_SECONDS = 5;
const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  KeyA: -1,
  KeyW: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  KeyD: 1,
  KeyS: 1,
};

interface RunHudProps {
  stage: Stage;
  setup: MatchSetup;
  choose?: (option: number) => void;
}

export function RunHud({ stage, setup, choose }: RunHudProps) {
  const { seat, rules, physics_hz } = setup;
  const { upgrades, bosses } = rules.run!;
  const nameOf = (each: number) =>
    each === seat ? 'You' : isolated(stage.occupants[each]?.name ?? 'A player');
  const layer = useModel(() => {
    const layer = new RunLayer(upgrades);
    stage.layer = (frame, cues) => {
      for (const cue of cues) {
        if (cue.type !== 'chosen') continue;
        const { name } = upgrades[cue.upgrade];
        const text = `${nameOf(cue.seat)}: ${isolated(name)}${cue.by_lot ? ', by lot' : ''}`;
        stage.announce({ seat: cue.seat, text, headline: cue.by_lot && cue.seat === seat });
      }
      return layer.draw(frame, cues);
    };
    return layer;
  });
  // A stage outlasts its screen, and the room's next mode may be no run.
  const drawing = stage.layer;
  useLayoutEffect(() => () => void (stage.layer === drawing && (stage.layer = undefined)), [stage, drawing]);

  const builds = useTicking(() => layer.scene?.extras.builds) ?? [];
  const seated = builds.flatMap((build, each) =>
    layer.scene?.players[each] ? { ...build, seat: each } : [],
  );
  const choosing = seated.filter(({ offer }) => offer);
  const until = choosing[0]?.offer?.until;
  const seconds = useTicking(
    () => until && Math.max(0, Math.ceil((until - (layer.scene?.tick ?? 0)) / physics_hz)),
  );
  const lives = useTicking(() => layer.scene?.meters.lives);
  const own = choosing.find((build) => build.seat === seat);
  const pausedOffer = useRef<number>(undefined);
  if (own && !choose) pausedOffer.current = until;
  const level = layer.scene?.meters.level ?? 0;
  const boss = !until && bosses.includes(level) && rules.levels[level];
  useLayoutEffect(
    () => void (boss && stage.announce({ text: `Boss: ${isolated(boss)}`, headline: true })),
    [boss, stage],
  );
  const upgradesOf = (indices: number[]) => indices.map((index) => upgrades[index]);
  return (
    <>
      <dl id="builds" aria-label="Builds">
        {seated.map(
          (build) =>
            build.upgrades.length > 0 && (
              <BuildReading
                key={build.seat}
                name={nameOf(build.seat)}
                build={upgradesOf(build.upgrades)}
                seat={build.seat}
                isBrief={seated.length > 1}
              />
            ),
        )}
      </dl>
      {own && choose ? (
        <Offer
          key={until}
          options={upgradesOf(own.offer!.options)}
          build={upgradesOf(own.upgrades)}
          next={
            bosses.includes(level)
              ? `Next is a boss: ${rules.levels[level]}`
              : `Next is board ${level + 1} of ${rules.levels.length}`
          }
          lives={lives}
          seconds={seconds ?? 0}
          isResumed={pausedOffer.current === until}
          choose={choose}
        />
      ) : (
        !own && until && <Choosing {...{ choosing, nameOf, upgrades, seconds }} />
      )}
    </>
  );
}

const BuildReading = (props: { seat: number; name: string; build: Upgrade[]; isBrief: boolean }) => (
  <>
    <dt class="caption clipped">
      <SeatMark seat={props.seat} /> {props.name}
    </dt>
    <dd class={props.isBrief ? 'brief' : ''}>
      <BuildChips build={props.build} />
    </dd>
  </>
);

interface ChoosingProps {
  choosing: (Build & { seat: number })[];
  nameOf: (seat: number) => string;
  upgrades: Upgrade[];
  seconds?: number;
}

/** Whom the next board waits for, and what they may take. */
const Choosing = ({ choosing, nameOf, upgrades, seconds }: ChoosingProps) => (
  <div id="choosing" class="dark">
    <b>Choosing · {seconds} s</b>
    {choosing.map(({ seat, offer }) => (
      <p key={seat} class="row">
        <SeatMark seat={seat} />
        <span class="grow clipped">{nameOf(seat)}</span>
        {offer?.options.map((option) => (
          <span key={option} role="img" aria-label={upgrades[option].name} title={upgrades[option].name}>
            <Emblem upgrade={upgrades[option]} />
          </span>
        ))}
      </p>
    ))}
  </div>
);

interface OfferProps {
  options: Upgrade[];
  build: Upgrade[];
  next: string;
  lives?: number | null;
  seconds: number;
  /** It comes back after a pause, so it is not dealt again, and takes a press at once. */
  isResumed: boolean;
  choose: (option: number) => void;
}

/** No card has the focus at first, so that a key that was meant as a smash takes none. */
function Offer({ options, build, next, lives, seconds, isResumed, choose }: OfferProps) {
  const element = useRef<HTMLDivElement>(null);
  const [openedAt] = useState(() => performance.now());
  const [firstSeconds] = useState(seconds);
  const [choice, setChoice] = useState<{ option: number; at: number } | null>(null);
  const isReady = useTicking((now) => isResumed || now - openedAt > Math.min(SETTLE_MS, firstSeconds * 250));
  const taken = useTicking((now) => (choice && now - choice.at < CONFIRM_MS ? choice.option : null));
  const isUrgent = seconds <= HURRY_SECONDS;
  useLayoutEffect(() => element.current!.focus({ preventScroll: true }), []);
  useLayoutEffect(() => void (isUrgent && speak('Choose now, or one is drawn by lot.')), [isUrgent]);

  function take(option: number) {
    if (!isReady || taken != null || !options[option]) return;
    setChoice({ option, at: performance.now() });
    playTune('power_up');
    choose(option);
  }
  const cards = () => [...element.current!.querySelectorAll('button')];
  const focused = () => cards().findIndex((card) => card === document.activeElement);
  function step(by: number) {
    const from = focused() < 0 ? 1 : focused();
    if (isReady)
      cards()
        .at((from + by) % options.length)
        ?.focus();
  }
  useKeys(({ code }) => {
    const digit = /^(?:Digit|Numpad)([1-3])$/.exec(code)?.[1];
    if (digit) return () => take(Number(digit) - 1);
    if (STEPS[code]) return () => step(STEPS[code]);
    return code === 'Space' ? () => take(focused()) : null;
  });
  usePad({ [PAD.left]: () => step(-1), [PAD.right]: () => step(1), [PAD.bottom]: () => take(focused()) });

  return (
    <div
      id="offer"
      class={isResumed ? 'dark resumed' : 'dark'}
      role="dialog"
      aria-labelledby="offer-title"
      aria-describedby="offer-next"
      data-ready={isReady}
      tabIndex={-1}
      ref={element}
    >
      <header>
        <div class="grow">
          <h2 id="offer-title">Pick an upgrade</h2>
          <small id="offer-next">{dotted(next, lives && counted(lives, 'life', 'lives'))}</small>
        </div>
        <b
          role="timer"
          class={isUrgent ? 'urgent' : ''}
          style={{ '--share': `${(100 * seconds) / (firstSeconds || 1)}%` }}
        >
          {seconds}
          <span class="unseen"> seconds left</span>
        </b>
      </header>
      <div class="cards">
        {options.map((upgrade, option) => (
          <UpgradeCard
            key={option}
            upgrade={upgrade}
            aria-keyshortcuts={String(option + 1)}
            data-taken={option === taken}
            onClick={() => take(option)}
          >
            <kbd class="for-keys" aria-hidden="true">
              {option + 1}
            </kbd>
          </UpgradeCard>
        ))}
      </div>
      {build.length > 0 && <BuildChips build={build} />}
    </div>
  );
}

/** Takes the keys that have an action before the paddle's controls see them. A key that is held acts once. */
function useKeys(actionOf: (key: KeyboardEvent) => (() => void) | null) {
  const latest = useLatest(actionOf);
  useLayoutEffect(() => {
    function press(key: KeyboardEvent) {
      const isOurs = !(key.ctrlKey || key.metaKey || key.altKey || document.querySelector('dialog[open]'));
      const action = isOurs && latest.current(key);
      if (!action) return;
      key.preventDefault();
      key.stopPropagation();
      if (!key.repeat) action();
    }
    addEventListener('keydown', press, true);
    return () => removeEventListener('keydown', press, true);
  }, [latest]);
}

/** Calls each action as its button of a gamepad goes down. */
function usePad(actions: Record<number, () => void>) {
  const wasDown = useRef<Record<string, boolean>>({}).current;
  useFrame(() => {
    for (const [button, action] of Object.entries(actions)) {
      const isDown = isPadDown(Number(button));
      if (isDown && wasDown[button] === false) action();
      wasDown[button] = isDown;
    }
  });
}
