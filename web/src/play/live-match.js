/** @import { RoomView, SeenMatch } from '../../types/client' */
/** @import { Scene } from '../net/scene.js' */
/** @import { Welcome } from '../../types/wire' */
/** @import { Session } from '../net/session.js' */

import { swingAt } from '../net/smash.js';
import { loadItem, saveItem } from '../storage.js';
import { byId, setText } from '../ui/dom.js';
import { showSmashButton, smashButton } from '../ui/smash-button.js';
import { ActionControls } from './action-controls.js';
import { Coach } from './coach.js';
import { Controls } from './controls.js';
import { Overlays } from './overlays.js';
import { MatchPresenter, court } from './presenter.js';
import { loadSeenMatch, saveSeenMatch } from './seen-match.js';

const SLOW_PING_MS = 150;

/** The match screen of a session: it draws the session's scenes, and sends it the player's steering. */
export class LiveMatch {
  /** A batch of the present match has come. */
  hasBatch = false;
  /** @type {MatchPresenter | null} */
  presenter = null;
  #session;
  #overlays = new Overlays();
  /** @type {Controls | null} */
  #controls = null;
  #action = new ActionControls(byId('match'), smashButton, () => this.#session.act());
  /** @type {Coach | null} */
  #coach = null;
  /** @type {Scene | null} */
  #scene = null;
  /** The room as of the last message before the results. @type {RoomView | null} */
  #view = null;
  #listening = new AbortController();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    // A page is hidden before it is reloaded or discarded.
    document.addEventListener('visibilitychange', () => this.#save(), { signal: this.#listening.signal });
  }

  /** The match that has just ended. Null if this tab did not see it. */
  get ending() {
    return this.#seenAfter((this.#session.room?.matches ?? 0) - 1);
  }

  /** The seat that the match is seen from. On the results screen, a rotation may have moved the player since. */
  get seat() {
    return this.#view?.welcome.seat;
  }

  /** @param {RoomView} view */
  update(view) {
    const { welcome, room, seats } = view;
    this.#overlays.update(view);
    this.#action.enabled = room.phase === 'playing' && welcome.seat != null && !!welcome.rules.smash;
    if (room.phase === 'results') return;
    const before = this.#view;
    const past = this.#seenAfter(room.matches)?.past;
    this.#view = view;
    const moved = welcome.seat !== before?.welcome.seat || welcome.rules.name !== before?.welcome.rules.name;
    if (moved) this.#takeControls(welcome);
    // The count also tells of a match that began while the connection was down.
    const unstarted = room.phase === 'lobby' || room.phase === 'countdown';
    if (!this.presenter || moved || unstarted || room.matches !== before?.room.matches) {
      this.hasBatch = false;
      this.#scene = null;
      this.presenter = new MatchPresenter(welcome, unstarted ? [] : past);
      const learnt = loadItem('lessons')?.split(' ') ?? [];
      this.#coach = new Coach(welcome, learnt, (lessons) => saveItem('lessons', lessons.join(' ')));
    }
    this.presenter.occupants = seats.map((occupant) => occupant && { ...occupant, name: occupant.label });
  }

  /** @type {(now: number, secondsLeft: number | null) => void} */
  frame(now, secondsLeft) {
    const session = this.#session;
    this.#controls?.poll(now);
    this.#action.poll();
    const scene = session.frame();
    if (byId('match').hidden) return;

    if (this.hasBatch) this.#scene = scene ?? (this.#scene && { ...this.#scene, events: [] });
    const cues = this.#scene ? this.presenter?.show(this.#scene, now) : this.presenter?.showEmpty(now);
    const lesson = this.#scene && this.#coach?.lesson(this.#scene, cues ?? []);
    this.#overlays.frame(now, secondsLeft, this.#paddleShare);
    this.#overlays.showLesson(lesson ?? null);
    showSmashButton(this.#swing);

    const ping = byId('ping');
    setText(ping, session.roundTrip == null ? '' : `ping ${Math.round(session.roundTrip)} ms`);
    ping.classList.toggle('slow', (session.roundTrip ?? 0) > SLOW_PING_MS);
  }

  close() {
    this.#save();
    this.#listening.abort();
    this.#controls?.close();
    this.#action.close();
    this.#overlays.hide();
  }

  /** @returns {SeenMatch | null} */
  get #seen() {
    if (!this.#view || !this.#scene) return null;
    const { room, seats, welcome } = this.#view;
    const { arena, rules, physics_hz, seat } = welcome;
    return {
      room: welcome.room,
      matches: room.matches,
      setup: { arena, rules, physics_hz, seat },
      ids: seats.map((occupant) => occupant?.id),
      grid: this.#scene.grid,
      past: court.marks.asUpdates(),
    };
  }

  /**
   * What this tab has seen of the room's match after so many others.
   * @param {number} matches
   */
  #seenAfter(matches) {
    const seen = this.#seen ?? loadSeenMatch();
    return seen?.room === this.#session.welcome?.room && seen?.matches === matches ? seen : null;
  }

  #save() {
    const seen = this.#seen;
    if (seen) saveSeenMatch(seen);
  }

  /** The own swing. Null if there can be none. */
  get #swing() {
    const { rules, seat } = this.#view?.welcome ?? {};
    if (!rules?.smash || seat == null) return null;
    return swingAt(rules, this.#scene?.extras.swings[seat], this.#scene?.tick ?? 0);
  }

  /** Where the own paddle is, as a share of its wall. */
  get #paddleShare() {
    const welcome = this.#view?.welcome;
    const player = welcome?.seat != null && this.#scene?.players[welcome.seat];
    return player ? player.paddle.position / welcome.arena.size : 0.5;
  }

  /** @param {Welcome} welcome */
  #takeControls({ seat, rules, arena: { size, unit } }) {
    this.#controls?.close();
    this.#controls = null;
    if (seat == null) return;
    this.#controls = new Controls(byId('match'), {
      seat,
      size,
      unit,
      hasAction: !!rules.smash,
      position: () => this.#paddleShare * size,
      shareAt: (clientX) => court.shareAt(clientX),
      steer: (steering) => {
        if (this.#coach) this.#coach.steered = true;
        this.#session.steer(steering);
      },
    });
  }
}
