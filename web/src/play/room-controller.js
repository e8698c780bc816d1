/** @import { Activity, RoomRequest, RoomView, Send } from '../../types/client' */
/** @import { GameOver, Reaction, ServerMessage, Welcome } from '../../types/wire' */

import { socketEndpoint } from '../api.js';
import { setPlayerName } from '../identity.js';
import { redirect } from '../navigation.js';
import { Session } from '../net/session.js';
import { byId, setVisible, showScreen, toast } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { showAnnouncement } from '../ui/operator-notice.js';
import { showResults } from '../ui/results.js';
import { showStartTimer } from '../ui/room/actions.js';
import { showRoom } from '../ui/room/panel.js';
import { offerReactions, reactionText, showBubble } from '../ui/room/reactions.js';
import { changeNotice } from '../ui/room/status.js';
import { viewOf } from '../ui/room/view.js';
import { reasonOf } from '../verdict.js';
import { askBeforeLeaving, showRoomAddress } from './address-bar.js';
import { Credentials } from './credentials.js';
import { LiveMatch } from './live-match.js';
import { playTune } from './sound.js';
import { isTournament } from './tournament-code.js';
import { keepAwake } from './wake-lock.js';

/** How long the court stays on the screen after a match ends. */
const RESULTS_DELAY_MS = 1400;
const HARMLESS_ERRORS = ['bad_message', 'not_host', 'not_seated'];

/**
 * @typedef {object} RoomParent An activity that plays a match in a room, and then goes on.
 * @property {string} address Stays in the address bar, in place of the room's.
 * @property {(session: Session) => boolean} show Called on each change. True if it has chosen the screen itself.
 */

/**
 * Runs the page while it is in a room: in a seat, in the queue or as a big screen. It owns the session, and shows
 * the screen for the room's phase.
 * @implements {Activity}
 */
export class RoomController {
  #spectating;
  #credentials;
  #session;
  #match;
  /** @type {RoomView | null} */
  #view = null;
  #listening = new AbortController();
  /** Quick play is ready at once, and shows no lobby unless others keep it waiting. */
  #autoReady;
  #resultsTimer = 0;
  #parent;

  /**
   * @param {RoomRequest} request
   * @param {RoomParent} [parent]
   */
  constructor(request, parent) {
    this.#parent = parent;
    this.#spectating = !!request.spectate;
    this.#autoReady = !request.room && !request.spectate;
    this.#credentials = new Credentials(request);
    this.#session = this.#connect();
    this.#match = new LiveMatch(this.#session);
    offerReactions(this.#send);
    const { signal } = this.#listening;
    document.addEventListener('visibilitychange', () => this.#visibilityChanged(), { signal });
    this.#show();
  }

  close() {
    if (this.#session.status === 'joined') this.#credentials.forgetToken();
    this.#session.leave();
    this.#listening.abort();
    this.#match.close();
    clearTimeout(this.#resultsTimer);
    setVisible(byId('reconnecting'), false);
    keepAwake(false);
  }

  interceptBack() {
    const view = this.#view;
    if (!view || this.#session.failure || (this.#spectating && !view.hosting)) return false;
    const seat = view.welcome.seat == null ? 'your place' : 'your seat';
    const loss = this.#spectating ? 'the host’s role' : seat;
    askBeforeLeaving(this.#addressOf(view.welcome), `You will give up ${loss}.`);
    return true;
  }

  /** @param {number} now */
  frame(now) {
    const { phaseEndsAt } = this.#session;
    const seconds = phaseEndsAt == null ? null : Math.max(1, Math.ceil((phaseEndsAt - now) / 1000));
    showStartTimer(this.#view?.gathering ? seconds : null);
    this.#match.frame(now, seconds);
  }

  /** @type {Send} */
  #send = (message) => {
    // Or this tab would take the role back the next time that it joined afresh.
    if (message.type === 'make_host') this.#credentials.forgetHostKey();
    this.#session.send(message);
  };

  #connect() {
    return new Session(socketEndpoint(), this.#credentials.join, (message) => this.#changed(message));
  }

  #joinAgain() {
    this.#match.close();
    this.#view = null;
    this.#session = this.#connect();
    this.#match = new LiveMatch(this.#session);
  }

  /** @param {Welcome} welcome */
  #addressOf({ room }) {
    return this.#parent?.address ?? `?${this.#spectating ? 'watch' : 'room'}=${room}`;
  }

  /** @param {ServerMessage} [message] Absent for a change of the session's status. */
  #changed(message) {
    switch (message?.type) {
      case 'batch':
      case 'still':
        this.#match.hasBatch = true;
        return;
      case 'welcome':
        return this.#welcomed(message);
      case 'reaction':
        return this.#showReaction(message.reaction, message.id);
      case 'announcement':
        return showAnnouncement(message);
      case 'ignored':
        return toast(message.reason);
      case 'error':
        if (HARMLESS_ERRORS.includes(message.code)) toast(message.message);
        return;
      case 'room':
      case 'queue':
      case 'tally':
        this.#updateView();
        break;
      case 'game_over':
        this.#matchEnded(message);
        break;
    }
    const refusal = !this.#parent && this.#session.failure?.code;
    if (refusal === 'room_not_found' && !this.#view) return void this.#tryTournament();
    if (refusal === 'bad_token' && this.#credentials.forgetRefused()) {
      // A phone that slept through its grace period goes back into a hosted room by itself, as a newcomer.
      if (!this.#view || this.#view.host) this.#joinAgain();
    }
    this.#show();
  }

  async #tryTournament() {
    const code = this.#credentials.room;
    const found = code && (await isTournament(code));
    if (this.#listening.signal.aborted) return;
    if (found) redirect(`?tournament=${code}`);
    else this.#show();
  }

  /** @param {Welcome} welcome */
  #welcomed(welcome) {
    showRoomAddress(this.#addressOf(welcome));
    document.title = `${welcome.room} · brickpong`;
    this.#credentials.welcomed(welcome.room, welcome.token);
    if (this.#autoReady) this.#session.send({ type: 'ready' });
    this.#sendPresence();
  }

  #updateView() {
    const { welcome, room, queue, tally } = this.#session;
    if (!welcome || !room) return;
    const view = viewOf({ welcome, room, queue, tally });
    const notice = this.#view && changeNotice(this.#view, view);
    if (notice) toast(notice);
    const [was, is] = [this.#view?.self?.name, view.self?.name];
    if (was && is && was !== is) setPlayerName(is);
    this.#view = view;
    if (room.phase !== 'lobby' || view.self?.ready) this.#autoReady = false;
    this.#match.update(view);
  }

  /**
   * A rotation sends the result again, and so does a rejoin.
   * @param {GameOver} result
   */
  #matchEnded(result) {
    const { hasBatch, presenter, seat } = this.#match;
    if (!hasBatch || this.#resultsTimer || byId('match').hidden) return;
    const rules = this.#session.welcome?.rules;
    presenter?.announce({ text: rules ? reasonOf(result, rules) : result.reason, headline: true });
    playTune(seat == null || result.winners.includes(seat) ? 'won' : 'lost');
    this.#resultsTimer = setTimeout(() => {
      this.#resultsTimer = 0;
      this.#show();
    }, RESULTS_DELAY_MS);
  }

  /** @type {(reaction: Reaction, id: number) => void} */
  #showReaction(reaction, id) {
    const name = this.#view?.people.find((person) => person.id === id)?.label;
    const text = name && reactionText(reaction, name);
    if (!text) return;
    // Nothing may cover a player's court.
    const playing = this.#view?.room.phase === 'playing' && this.#match.seat != null;
    if (playing) this.#match.presenter?.announce({ text });
    else showBubble(reaction, name);
  }

  #visibilityChanged() {
    // A phone may cut off a hidden tab's network for longer than the connection keeps trying.
    if (!document.hidden && this.#session.failure?.code === 'unreachable') {
      this.#joinAgain();
      this.#show();
    }
    this.#sendPresence();
  }

  #sendPresence() {
    const { status, welcome } = this.#session;
    const hasPlace = welcome?.seat != null || welcome?.id != null;
    if (status === 'joined' && hasPlace) this.#session.send({ type: 'away', away: document.hidden });
    keepAwake(!document.hidden && status !== 'failed');
  }

  #show() {
    const { status, stalled, failure, result } = this.#session;
    const view = this.#view;
    setVisible(byId('reconnecting'), status === 'reconnecting' || stalled);
    if (this.#parent?.show(this.#session)) return;
    if (failure) {
      keepAwake(false);
      showFailure(failure, this.#credentials.room, this.#spectating);
    } else if (!view || this.#autoReady) {
      showScreen('waiting');
    } else {
      const { phase } = view.room;
      // The court keeps the layout that it was played in until the results replace it.
      const seat = phase === 'results' ? this.#match.seat : view.welcome.seat;
      document.body.dataset.role = seat != null ? 'player' : this.#spectating ? 'spectator' : 'queued';
      showRoom(view, this.#send, this.#spectating);
      if (phase === 'lobby') showScreen('lobby');
      else if (phase !== 'results') showScreen('match');
      else if (result && !this.#resultsTimer) showResults(result, view, this.#match.ending);
    }
  }
}
