/** @import { Activity, Scene } from '../../types/client' */
/** @import { Join, RoomState, ServerMessage, Welcome } from '../../types/wire' */

import { absoluteUrl } from '../api.js';
import { Session } from '../net/session.js';
import { loadItem, saveItem } from '../storage.js';
import { byId, setText, setVisible, showScreen, speak, toast } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { showResults } from '../ui/results.js';
import { showRoom, showRoomClock } from '../ui/room.js';
import { askBeforeLeaving, showRoomAddress } from './address-bar.js';
import { Controls } from './controls.js';
import { MatchPresenter, court } from './presenter.js';
import { playTune } from './sound.js';
import { keepAwake } from './wake-lock.js';

/** How long the court stays on the screen after a match ends. */
const RESULTS_DELAY_MS = 1400;
const SLOW_PING_MS = 150;

/** @typedef {Omit<Join, 'protocol'>} Request */

/**
 * Runs the page while it is in a room, as a player or a spectator. It owns the session and the controls, and shows
 * the screen for the room's phase.
 * @implements {Activity}
 */
export class RoomController {
  #request;
  #session;
  #listening = new AbortController();
  /** @type {MatchPresenter | null} */
  #presenter = null;
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Scene | null} */
  #scene = null;
  /** Quick play is ready at once, and shows no lobby unless others keep it waiting. */
  #autoReady;
  /** A batch of the present match has come. */
  #hasBatch = false;
  /** The room's count of finished matches when the presenter was made. */
  #matches = -1;
  #resultsTimer = 0;
  #count = 0;

  /** @param {Request} request */
  constructor(request) {
    this.#request = request;
    this.#autoReady = !request.room && !request.spectate;
    const token =
      request.room && !request.spectate ? loadItem(`token.${request.room}`, 'sessionStorage') : null;
    this.#session = this.#connect({ ...request, token });
    document.body.dataset.role = request.spectate ? 'spectator' : 'player';
    document.addEventListener('visibilitychange', () => this.#sendPresence(), {
      signal: this.#listening.signal,
    });
    this.#show();
  }

  close() {
    const { status, welcome } = this.#session;
    if (status === 'joined') saveItem(`token.${welcome?.room}`, null, 'sessionStorage');
    this.#session.leave();
    this.#listening.abort();
    this.#controls?.close();
    clearTimeout(this.#resultsTimer);
    setVisible(byId('reconnecting'), false);
    keepAwake(false);
  }

  interceptBack() {
    const { welcome, failure } = this.#session;
    if (failure || welcome?.seat == null) return false;
    askBeforeLeaving(`?room=${welcome.room}`, 'You will give up your seat.');
    return true;
  }

  /** @param {number} now */
  frame(now) {
    const session = this.#session;
    const seconds =
      session.phaseEndsAt == null ? null : Math.max(1, Math.ceil((session.phaseEndsAt - now) / 1000));
    showRoomClock(seconds);
    this.#controls?.poll(now);
    const scene = session.frame();
    if (byId('match').hidden) return;

    if (this.#hasBatch) this.#scene = scene ?? (this.#scene && { ...this.#scene, events: [] });
    if (this.#scene) this.#presenter?.show(this.#scene, now);
    else this.#presenter?.showEmpty(now);

    const count = session.room?.phase === 'countdown' ? (seconds ?? 0) : 0;
    if (count !== this.#count) {
      playTune(count ? 'count' : 'start');
      speak(String(count || 'Go'));
      setText(byId('count'), String((this.#count = count)));
    }
    const ping = byId('ping');
    setText(ping, session.roundTrip == null ? '' : `ping ${Math.round(session.roundTrip)} ms`);
    ping.classList.toggle('slow', (session.roundTrip ?? 0) > SLOW_PING_MS);
  }

  /** @param {Request} request */
  #connect(request) {
    const endpoint = { url: absoluteUrl('ws').replace(/^http/, 'ws'), WebSocket, clock: window };
    return new Session(endpoint, request, (message) => this.#changed(message));
  }

  /** @param {ServerMessage} [message] */
  #changed(message) {
    const { failure, welcome } = this.#session;
    switch (message?.type) {
      case 'batch':
      case 'still':
        this.#hasBatch = true;
        return;
      case 'welcome':
        this.#welcomed(message);
        return;
      case 'room':
        this.#roomChanged(message);
        break;
      case 'game_over':
        if (!this.#hasBatch || byId('match').hidden) break;
        this.#presenter?.announce({ text: message.reason, headline: true });
        playTune(welcome?.seat == null || message.winners.includes(welcome.seat) ? 'won' : 'lost');
        this.#resultsTimer = setTimeout(() => {
          this.#resultsTimer = 0;
          this.#show();
        }, RESULTS_DELAY_MS);
        break;
      case 'error':
        if (['bad_message', 'not_host', 'not_seated'].includes(message.code)) toast(message.message);
        return;
    }
    if (failure?.code === 'bad_token') {
      saveItem(`token.${welcome?.room ?? this.#request.room}`, null, 'sessionStorage');
      // The token was left from an earlier session, so join again without it.
      if (!welcome) this.#session = this.#connect(this.#request);
    }
    this.#show();
  }

  /** @param {Welcome} welcome */
  #welcomed(welcome) {
    const { room, seat, token, arena } = welcome;
    showRoomAddress(`?${seat == null ? 'watch' : 'room'}=${room}`);
    document.title = `${room} · brickpong`;
    if (token) saveItem(`token.${room}`, token, 'sessionStorage');
    if (this.#autoReady) this.#session.send({ type: 'ready' });
    this.#sendPresence();
    if (seat == null) return;
    this.#controls ??= new Controls(byId('match'), {
      seat,
      size: arena.size,
      unit: arena.unit,
      position: () => this.#scene?.players[seat]?.paddle.position ?? arena.size / 2,
      shareAt: (clientX) => court.shareAt(clientX),
      steer: (steering) => this.#session.steer(steering),
    });
  }

  /** @param {RoomState} room */
  #roomChanged({ phase, seats, matches }) {
    const { welcome } = this.#session;
    if (!welcome) return;
    if (phase !== 'lobby' || seats[welcome.seat ?? 0]?.ready) this.#autoReady = false;
    // The count also tells of a match that began while the connection was down.
    const another = phase === 'lobby' || phase === 'countdown' || matches !== this.#matches;
    if (!this.#presenter || (another && phase !== 'results')) {
      this.#matches = matches;
      this.#hasBatch = false;
      this.#scene = null;
      this.#presenter = new MatchPresenter(welcome);
    }
    this.#presenter.occupants = seats;
  }

  #sendPresence() {
    if (this.#session.welcome?.seat != null) this.#session.send({ type: 'away', away: document.hidden });
    keepAwake(!document.hidden && this.#session.status !== 'failed');
  }

  #show() {
    const session = this.#session;
    const { status, failure, welcome, room, result } = session;
    setVisible(byId('reconnecting'), status === 'reconnecting' || session.stalled);
    if (failure) {
      keepAwake(false);
      showFailure(failure, welcome?.room ?? this.#request.room, !!this.#request.spectate);
    } else if (!welcome || !room || this.#autoReady) {
      showScreen('waiting');
    } else {
      showRoom(session, welcome, room);
      if (room.phase === 'lobby') showScreen('lobby');
      else if (room.phase !== 'results') showScreen('match');
      else if (result && !this.#resultsTimer) showResults(result, welcome, room, this.#scene && court);
    }
  }
}
