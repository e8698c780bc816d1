/** @import { Activity, RoomRequest } from '../../types/client' */
/** @import { RoomListing } from '../../types/wire' */

import { fetchModes, requestJson } from '../api.js';
import { Court, prefersReducedMotion } from '../draw/court.js';
import { DEMO_SETUP, newDemo, stepDemo } from '../draw/demo.js';
import { roomCode } from '../format.js';
import { playerName, setPlayerName } from '../identity.js';
import { openCreateRoom } from './create-room.js';
import { byId, fill, make, setText, setVisible, showScreen } from './dom.js';
import { showFeaturedModes } from './featured-modes.js';
import { showAnnouncement } from './operator-notice.js';
import { offerQuickModes, quickMode } from './quick-modes.js';

const REFRESH_MS = 3000;
const REFRESHES_PER_NOTICE = 5;
const MOST_ROOMS = 12;
/** The demo opens this far in, and starts again after this long. */
const DEMO_TICKS = { first: 1100, last: 9000 };
/** @type {Record<RoomListing['phase'], string>} */
const PHASE_NAMES = {
  lobby: 'in the lobby',
  countdown: 'starting',
  playing: 'playing',
  paused: 'paused',
  results: 'between matches',
};

const nameField = byId('name', HTMLInputElement);
nameField.oninput = () => setPlayerName(nameField.value);
const demoCourt = new Court(byId('demo'));

/**
 * The front page.
 * @implements {Activity}
 */
export class HomeScreen {
  #timer = 0;
  #closed = false;
  #listed = '';
  #refreshes = 0;
  #demo = startDemo();
  #demoAt = 0;

  /**
   * @param {(request: RoomRequest) => void} enter Joins a room, or with none starts quick play.
   * @param {string | null} invitedTo The code in the link that led here.
   */
  constructor(enter, invitedTo) {
    nameField.value = playerName();
    setVisible(byId('invited'), invitedTo);
    setText(byId('invited-to'), invitedTo ?? '');
    setText(byId('play'), invitedTo ? 'Join' : 'Play');
    onSubmit('play-form', () => enter(invitedTo ? { room: invitedTo } : { mode: quickMode() }));
    onSubmit('join-form', () => enter({ room: roomCode(byId('code', HTMLInputElement).value) }));
    byId('open-create').onclick = () => openCreateRoom(enter);
    showScreen('home');
    offerModes();
    this.#listRooms();
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#timer);
  }

  /** @param {number} now */
  frame(now) {
    const tickMs = 1000 / DEMO_SETUP.physics_hz;
    if (this.#demo.tick > DEMO_TICKS.last) this.#demo = startDemo();
    this.#demoAt = prefersReducedMotion.matches ? now : Math.max(this.#demoAt, now - 100);
    for (; this.#demoAt < now; this.#demoAt += tickMs) stepDemo(this.#demo);
    demoCourt.draw(this.#demo, this.#demo.events, now);
    this.#demo.events = [];
  }

  async #listRooms() {
    if (!document.hidden && this.#refreshes++ % REFRESHES_PER_NOTICE === 0) {
      fetchAnnouncement();
      if (this.#refreshes > 1) fetchModes().then(showFeaturedModes, () => {});
    }
    /** @type {RoomListing[] | null} */
    const rooms = document.hidden ? [] : await requestJson('rooms').catch(() => null);
    if (this.#closed) return;
    this.#timer = setTimeout(() => this.#listRooms(), REFRESH_MS);
    const shown = rooms?.slice(0, MOST_ROOMS);
    const listed = JSON.stringify(shown ?? null);
    if (listed === this.#listed || document.hidden) return;
    this.#listed = listed;
    const none = rooms
      ? 'None right now, but the bots are always up for a game.'
      : 'The server does not answer.';
    fill(byId('rooms'), shown?.length ? shown.map(roomLine) : [make('li', 'none', none)]);
  }
}

async function offerModes() {
  // The list of rooms says when the server does not answer.
  const modes = await fetchModes().catch(() => []);
  offerQuickModes(modes);
  showFeaturedModes(modes);
}

async function fetchAnnouncement() {
  const notices = await requestJson('notices').catch(() => null);
  if (notices) showAnnouncement(notices.announcement);
}

function startDemo() {
  const demo = newDemo();
  while (demo.tick < DEMO_TICKS.first) stepDemo(demo);
  demoCourt.reset(DEMO_SETUP, demo.events.splice(0));
  return demo;
}

/** @type {(id: string, submit: () => void) => void} */
function onSubmit(id, submit) {
  const form = byId(id, HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
}

/** @param {RoomListing} room */
function roomLine({ code, mode, phase, players, seats = 4 }) {
  /** @type {(verb: string, key: string) => HTMLElement} */
  const link = (verb, key) =>
    make(
      'a',
      {
        id: `${key}-${code}`,
        className: 'button',
        href: `?${key}=${code}`,
        ariaLabel: `${verb} room ${code}`,
      },
      verb,
    );
  const about = make(
    'div',
    'grow',
    make('b', 'mode', mode),
    make('small', '', `${code} · ${players}/${seats} · ${PHASE_NAMES[phase]}`),
  );
  return make('li', '', about, link('Watch', 'watch'), players < seats && link('Join', 'room'));
}
