// The front page: Play, the three ways in, and every mode.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ModeListing, Notices, RoomListing } from '../../types/wire';
import { fetchModes, requestJson } from '../api.js';
import { Court, prefersReducedMotion } from '../draw/court.js';
import { DEMO_SETUP, newDemo, stepDemo } from '../draw/demo.js';
import { roomCode } from '../format.js';
import { matchUp, modeAddress } from '../modes.js';
import { enterRoom } from '../navigation.js';
import type { Scene } from '../net/scene.js';
import { aboutText, siteName } from '../site.js';
import { loadItem, saveItem } from '../storage.js';
import { Choice, OpenButton } from './dialog.js';
import { useFrame } from './hooks.js';
import { Icon, ModeSummary, ModeTitle, NameInput } from './labels.js';
import { showAnnouncement } from './notices.js';
import { Form, type Values, useData, useJson } from './requests.js';
import { Screen } from './screen.js';

const ROOMS_EVERY_MS = 3000;
const NEWS_EVERY_MS = 15_000;
const MOST_ROOMS = 12;
/** What Play may play. The server's default mode is offered too, if it is another. */
const QUICK_MODES = ['duel', 'doubles', 'arena'];
/** The demo opens this far in, and starts again after this long. */
const DEMO_TICKS = { first: 1100, last: 9000 };
const PHASE_NAMES: Record<RoomListing['phase'], string> = {
  lobby: 'in the lobby',
  countdown: 'starting',
  playing: 'playing',
  paused: 'paused',
  results: 'between matches',
};

const fetchAnnouncement = async () => showAnnouncement((await requestJson<Notices>('notices')).announcement);

const showAbout = (element: HTMLElement | null) => element?.replaceChildren(aboutText!.cloneNode(true));

/** `invitedTo` is the code in the link that led here. An invitation offers that one room to join. */
export function Home({ invitedTo }: { invitedTo?: string }) {
  const modes = useData(fetchModes, [], NEWS_EVERY_MS).value ?? [];
  useData(fetchAnnouncement, [], NEWS_EVERY_MS);
  return (
    <Screen id="home" label="Front page">
      <div id="hero" class="dark">
        <Demo />
        <div class="stack">
          <h1>
            {siteName && <bdi id="site">{siteName}</bdi>}
            <Wordmark />
          </h1>
          <p class="lead">Four walls, four paddles, one pile of bricks.</p>
          <PlayForm modes={modes} invitedTo={invitedTo} />
        </div>
      </div>
      {!invitedTo && (
        <>
          <Ways />
          <PublicRooms />
          <Shelf id="featured" title="Featured modes" modes={modes.filter(({ shared }) => shared)} />
          <Shelf id="all-modes" title="Every mode" modes={modes.filter(({ shared }) => !shared)} />
        </>
      )}
      <nav class="row wrap links">
        <HelpButton class="link">How to play</HelpButton>
        <a href="?edit">Draw a board</a>
        <a href="?me">My matches</a>
        <a href="?history">Replays and best scores</a>
      </nav>
      {aboutText && <div id="about" dir="auto" ref={showAbout} />}
    </Screen>
  );
}

const Ways = () => (
  <div id="ways">
    <Way seat={2} title="Alone">
      <a
        href="campaign"
        {...door('Campaign', 'Board by board, for three stars each', 'M6 21V4h13l-3 4 3 4H6')}
      />
      <a
        href="?run"
        {...door('Start a run', 'Twelve boards, upgrades and bosses', 'M13 3L5 14h6l-1 7 9-11h-6z')}
      />
    </Way>
    <Way seat={3} title="With friends">
      <OpenButton
        id="open-create"
        load={() => import('./create-room.js')}
        dialog={({ CreateRoom }, close) => <CreateRoom onClose={close} />}
        {...door('Create a room', 'Any mode. Send the link, and play', 'M12 5v14M5 12h14')}
      />
      <JoinForm />
    </Way>
    <Way seat={0} title="Compete">
      <a href="?ranked" {...door('Ranked', 'Climb the ladder', 'M6 12l6-6 6 6M6 19l6-6 6 6')} />
      <a
        href="?daily"
        {...door('Daily board', 'The same for everyone', 'M4 6h16v14H4zM4 11h16M8 3v4M16 3v4')}
      />
      <a href="?tournament" {...door('Run a tournament', 'For a club or a party', 'M3 5h7v14H3M10 12h11')} />
    </Way>
  </div>
);

/** It has a seat's colour and shape. */
const Way = ({ seat, title, children }: { seat: number; title: string; children: ComponentChildren }) => (
  <nav class={`seat-${seat}`} aria-label={title}>
    <h2>{title}</h2>
    {children}
  </nav>
);

/** The props of a link or a button within a way. The note is its description, and no part of its name. */
const door = (title: string, note: string, icon: string) => ({
  class: 'door',
  'aria-description': note,
  children: (
    <>
      <Icon path={icon} />
      <span>
        {title}
        <small aria-hidden="true">{note}</small>
      </span>
    </>
  ),
});

export const HelpButton = (button: ComponentProps<'button'>) => (
  <OpenButton
    {...button}
    load={() => import('./help.js')}
    dialog={({ Help }, close) => <Help onClose={close} />}
  />
);

const Wordmark = () => (
  <svg class="wordmark" viewBox="0 0 440 108" role="img" aria-label="brickpong">
    <path d="M6 0v80M6 54a20 20 0 1 0 0-.1M66 80V54a20 20 0 0 1 20-20h4M102 28v52M156 40a20 20 0 1 0 0 28M172 0v80M172 54h4a22 22 0 0 0 22-22v-4M176 54a22 22 0 0 1 22 22v4" />
    <path d="M220 28v78M220 54a20 20 0 1 0 0-.1M336 80V54a20 20 0 0 1 40 0v26M434 28v54a20 20 0 0 1-36 12M434 54a20 20 0 1 0 0 .1" />
    <circle class="seat-1" cx="298" cy="54" r="20" />
    <circle class="ball" cx="102" cy="11" r="4" stroke-width="8" />
    <path class="solid seat-0" d="M26 44l9 15.5H17z" />
    <path class="solid seat-2" d="M237 45h6v6h6v6h-6v6h-6v-6h-6v-6h6z" />
    <path class="solid seat-3" d="M407 47h14v14h-14z" />
  </svg>
);

function PlayForm({ modes, invitedTo }: { modes: ModeListing[]; invitedTo?: string }) {
  const [remembered, setRemembered] = useState(() => loadItem('mode'));
  const offered = modes
    .filter((mode) => mode.default || QUICK_MODES.includes(mode.name))
    .sort((a, b) => QUICK_MODES.indexOf(a.name) - QUICK_MODES.indexOf(b.name));
  // Until the modes have come there is none, which asks for the server's default.
  const chosen = offered.find((mode) => mode.name === remembered) ?? offered.find((mode) => mode.default);
  function choose(mode: string) {
    saveItem('mode', mode);
    setRemembered(mode);
  }
  return (
    <Form
      id="play-form"
      action={() => enterRoom(invitedTo ? { room: invitedTo } : { mode: chosen?.name ?? null })}
    >
      {invitedTo && (
        <p id="invited">
          You are invited to room <b>{invitedTo}</b>.
        </p>
      )}
      <label class="caption" for="name">
        Your name
      </label>
      <div class="row wrap">
        <NameInput id="name" class="grow" autocomplete="nickname" />
        <button id="play" class="primary fill">
          {invitedTo ? 'Join' : 'Play'}
        </button>
      </div>
      {!invitedTo && (
        <div id="quick-modes" class="choices" role="radiogroup" aria-label="What to play">
          {offered.map((mode) => (
            <Choice
              key={mode.name}
              name="quick-mode"
              value={mode.name}
              title={mode.description}
              checked={mode === chosen}
              onChange={() => choose(mode.name)}
            >
              <b class="mode">{mode.name}</b>
              <small>{matchUp(mode) ?? 'all v all'}</small>
            </Choice>
          ))}
        </div>
      )}
    </Form>
  );
}

/** Takes a room's or a tournament's code. `wrong` is one that has just been refused, to be corrected. */
export function JoinForm({ wrong }: { wrong?: string }) {
  function join({ code }: Values) {
    const room = roomCode(code);
    if (!room) throw new Error('Type the room’s code, or paste its link.');
    enterRoom({ room });
  }
  return (
    <Form id="join-form" class="grow" action={join}>
      <div class="row joined">
        <input
          id="code"
          name="code"
          class="grow"
          required
          aria-label="Room code"
          placeholder="Room code"
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          defaultValue={wrong}
          data-first={wrong}
        />
        <button>Join</button>
      </div>
    </Form>
  );
}

/** A card for each mode, which leads to its page. */
const Shelf = ({ id, title, modes }: { id: string; title: string; modes: ModeListing[] }) =>
  modes.length > 0 && (
    <nav id={id} aria-label={title}>
      <h2 class="caption">{title}</h2>
      <div class="modes">
        {modes.map((mode) => (
          <a key={mode.name} href={modeAddress(mode.name)}>
            <ModeSummary mode={mode} />
          </a>
        ))}
      </div>
    </nav>
  );

function PublicRooms() {
  const { value, error } = useJson<RoomListing[]>('rooms', ROOMS_EVERY_MS);
  const none =
    error?.message ?? (value?.length === 0 && 'None right now, but the bots are always up for a game.');
  const line = ({ code, mode, phase, players, seats = 4 }: RoomListing) => (
    <li key={code}>
      <div class="grow">
        <ModeTitle mode={mode} as="b" />
        <small>
          {code} · {players}/{seats} · {PHASE_NAMES[phase]}
        </small>
      </div>
      <a id={`watch-${code}`} class="button" href={`?watch=${code}`} aria-label={`Watch room ${code}`}>
        Watch
      </a>
      {players < seats && (
        <a id={`room-${code}`} class="button" href={`?room=${code}`} aria-label={`Join room ${code}`}>
          Join
        </a>
      )}
    </li>
  );
  return (
    <div>
      <h2 class="caption">Public rooms</h2>
      <ul id="rooms" class="lines">
        {none ? <li class="none">{none}</li> : value?.slice(0, MOST_ROOMS).map(line)}
      </ul>
    </div>
  );
}

/** A match that plays itself. */
class DemoMatch {
  #court;
  #scene: Scene | null = null;
  #at = 0;

  constructor(element: HTMLElement) {
    this.#court = new Court(element);
  }

  frame(now: number) {
    if (!this.#scene || this.#scene.tick > DEMO_TICKS.last) {
      this.#scene = newDemo();
      while (this.#scene.tick < DEMO_TICKS.first) stepDemo(this.#scene);
      this.#court.reset(DEMO_SETUP, this.#scene.events.splice(0));
    }
    this.#at = prefersReducedMotion.matches ? now : Math.max(this.#at, now - 100);
    for (; this.#at < now; this.#at += 1000 / DEMO_SETUP.physics_hz) stepDemo(this.#scene);
    this.#court.draw(this.#scene, this.#scene.events, now);
    this.#scene.events = [];
  }
}

function Demo() {
  const element = useRef<HTMLDivElement>(null);
  const demo = useRef<DemoMatch>(null);
  useLayoutEffect(() => void (demo.current = new DemoMatch(element.current!)), []);
  useFrame((now) => demo.current?.frame(now));
  return <div id="demo" class="court" aria-hidden="true" ref={element} />;
}
