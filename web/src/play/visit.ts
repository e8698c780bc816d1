import type { ClientMessage, GameOver, Reaction, ServerMessage, Welcome } from '../../types/wire';
import { socketEndpoint } from '../api.js';
import { setPlayerName } from '../identity.js';
import { type RoomRequest, redirect } from '../navigation.js';
import { Session } from '../net/session.js';
import { showAnnouncement, toast } from '../ui/notices.js';
import { reasonOf } from '../verdict.js';
import { Credentials } from '../credentials.js';
import { LiveMatch } from './live-match.js';
import { reactionText, showBubble } from './reactions.js';
import { type RoomView, changeNotice, viewOf } from './room-view.js';
import { playTune } from './sound.js';

/** How long the court stays on the screen after a match ends. */
const RESULTS_DELAY_MS = 1400;
const HARMLESS_ERRORS = ['bad_message', 'not_host', 'not_seated'];

/** A stay in one room: in a seat, in the queue or as a big screen. It owns the session, and says which screen is due. */
export class Visit {
  readonly spectating;
  readonly credentials;
  session;
  match;
  view: RoomView | null = null;
  screen: 'waiting' | 'lobby' | 'match' | 'results' | 'failure' = 'waiting';
  #contestAddress;
  #changed;
  #isClosed = false;
  /** The tab is closing. News of the room may still come. */
  #isLeft = false;
  #wasWelcomed = false;
  /** Quick play is ready at once, and shows no lobby unless others keep it waiting. */
  #autoReady;
  #resultsTimer = 0;

  /** A contest's address stays in the address bar, in place of the room's. */
  constructor({ ready, ...request }: RoomRequest, contestAddress: string | undefined, changed: () => void) {
    this.#contestAddress = contestAddress;
    this.#changed = changed;
    this.spectating = !!request.spectate;
    this.#autoReady = ready ?? (!request.room && !request.spectate);
    this.credentials = new Credentials(request);
    this.session = this.#connect();
    this.match = new LiveMatch(this.session);
  }

  /** It was in the room, and has stopped trying only because the server stayed out of reach. */
  get isCutOff() {
    const code = this.session.failure?.code;
    return (
      this.#wasWelcomed && this.screen === 'failure' && (code === 'unreachable' || code === 'never_opened')
    );
  }

  /** The whole seconds until the room's phase ends by itself. */
  secondsLeft() {
    const { phaseEndsAt } = this.session;
    return phaseEndsAt == null ? null : Math.max(1, Math.ceil((phaseEndsAt - performance.now()) / 1000));
  }

  readonly send = (message: ClientMessage) => {
    // Or this tab would take the role back the next time that it joined afresh.
    if (message.type === 'make_host') this.credentials.forgetHostKey();
    this.session.send(message);
  };

  close() {
    this.#isClosed = true;
    if (this.session.status === 'joined') this.credentials.forgetToken();
    this.session.leave();
    this.match.close();
    clearTimeout(this.#resultsTimer);
  }

  joinAgain() {
    this.match.close();
    this.view = null;
    this.session = this.#connect();
    this.match = new LiveMatch(this.session);
    this.#chooseScreen();
  }

  visibilityChanged() {
    this.match.save();
    this.#sendPresence();
  }

  /** Lets a lone player's seat outlast the tab. `isLeft` says that the tab is closing. */
  keepSeat(isLeft = this.#isLeft) {
    this.#isLeft = isLeft;
    const { view, session } = this;
    if (view && !session.failure)
      this.credentials.keepLoneSeat(view.alone && { mode: view.room.mode, isLeft });
  }

  /**
   * Shows the room's address in a history entry of its own. The entry before it is then always this page's, even
   * after a link from elsewhere, so Back fires `popstate` instead of unloading the page.
   */
  holdAddress() {
    const search = this.#contestAddress ?? `?${this.spectating ? 'watch' : 'room'}=${this.credentials.room}`;
    if (history.state?.inRoom) return history.replaceState(history.state, '', search);
    if (location.search) history.replaceState(null, '', search);
    history.pushState({ inRoom: true }, '', search);
  }

  #connect() {
    return new Session(socketEndpoint(), this.credentials.join, (message) => this.#receive(message));
  }

  /** There is no message for a change of the session's status. */
  #receive(message?: ServerMessage) {
    switch (message?.type) {
      case 'batch':
      case 'still':
        this.match.hasBatch = true;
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
    const refusal = !this.#contestAddress && this.session.failure?.code;
    if (refusal === 'room_not_found' && !this.#wasWelcomed) return this.#tryTournament();
    // A phone that slept through its grace period goes back into a hosted room by itself, as a newcomer.
    const mayReturn =
      refusal === 'bad_token' && this.credentials.forgetRefused() && (!this.view || this.view.host);
    if (!mayReturn) return this.#chooseScreen();
    if (!this.spectating) toast('You were away too long to keep your place.');
    this.joinAgain();
  }

  /** A tournament's code looks like a room's, and is typed into the same field. */
  async #tryTournament() {
    const tournament = this.credentials.room;
    const found = await import('../net/peek.js')
      .then(({ peek }) => peek(socketEndpoint(), { tournament }, 'tournament'))
      .catch(() => null);
    if (found && !this.#isClosed) redirect(`?tournament=${tournament}`);
    else this.#chooseScreen();
  }

  #welcomed({ room, token }: Welcome) {
    this.#wasWelcomed = true;
    this.credentials.welcomed(room, token);
    this.holdAddress();
    if (this.#autoReady) this.session.send({ type: 'ready' });
    this.#sendPresence();
  }

  #sendPresence() {
    if (this.session.status === 'joined') this.session.send({ type: 'away', away: document.hidden });
  }

  #updateView() {
    const { welcome, room, queue, tally } = this.session;
    if (!welcome || !room) return;
    const view = viewOf({ welcome, room, queue, tally });
    const notice = this.view && changeNotice(this.view, view);
    if (notice) toast(notice);
    const [was, is] = [this.view?.self?.name, view.self?.name];
    if (was && is && was !== is) setPlayerName(is);
    this.view = view;
    this.keepSeat();
    if (room.phase !== 'lobby' || view.self?.ready) this.#autoReady = false;
    this.match.update(view);
  }

  /** A result comes again after a rotation, after a rejoin, and once it has been stored. */
  #matchEnded(result: GameOver) {
    const { hasBatch, stage, view } = this.match;
    if (!hasBatch || !view || this.#resultsTimer || this.screen !== 'match') return;
    const { seat, rules } = view.welcome;
    stage.announce({ text: reasonOf(result, rules), headline: true });
    playTune(seat == null || result.winners.includes(seat) ? 'won' : 'lost');
    this.#resultsTimer = setTimeout(() => {
      this.#resultsTimer = 0;
      this.#chooseScreen();
    }, RESULTS_DELAY_MS);
  }

  #showReaction(reaction: Reaction, id: number) {
    const name = this.view?.people.find((person) => person.id === id)?.label;
    const text = name && reactionText(reaction, name);
    if (!text) return;
    // Nothing may cover a player's court.
    const isPlaying = this.view?.room.phase === 'playing' && this.view.welcome.seat != null;
    if (isPlaying) this.match.stage.announce({ text });
    else showBubble(reaction, name);
  }

  #chooseScreen() {
    if (this.#isClosed) return;
    const { failure, result } = this.session;
    const phase = this.view?.room.phase;
    // A contest's room closes soon after its match, and the results stay on the screen.
    if (failure) this.screen = this.#contestAddress && result && phase ? 'results' : 'failure';
    else if (!phase || this.#autoReady) this.screen = 'waiting';
    else if (phase !== 'results') this.screen = phase === 'lobby' ? 'lobby' : 'match';
    else if (result && !this.#resultsTimer) this.screen = 'results';
    this.#changed();
  }
}
