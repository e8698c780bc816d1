/** @import { Activity } from '../../types/client' */
/** @import { GameOver, Welcome } from '../../types/wire' */
/** @import { Failure } from '../net/connection.js' */
/** @import { Session } from '../net/session.js' */
/** @import { Child } from '../ui/dom.js' */

import { showRoomAddress } from '../play/address-bar.js';
import { RoomController } from '../play/room-controller.js';
import { playTune } from '../play/sound.js';
import { ask } from '../ui/dialogs.js';
import { byId, fill, make, showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { showNotice } from '../ui/operator-notice.js';
import { saveReservation } from './reservation.js';
import { showVersus } from './versus.js';

/** How long a player sees whom they meet before the page says that they are ready. */
const VERSUS_MS = 3000;
/** After these the seat may still be had. @type {Failure['code'][]} */
const RECOVERABLE = ['replaced', 'unreachable', 'never_opened'];

/**
 * @typedef {object} MatchPlan
 * @property {string} address Stays in the address bar.
 * @property {string} [title] Heads the screen that shows the opponents. Without one, the match starts at once.
 * @property {string} [cost] What leaving gives up, as a sentence. Without one, leaving needs no question.
 * @property {(result: GameOver, welcome: Welcome) => Child[]} outcome Called once, for what goes under the results.
 * @property {(failure?: Failure) => void} exit Called after it has closed itself: the player left, or the seat is gone.
 */

/**
 * One match that a contest plays in a room, with no lobby and no rematch. It connects on its first frame, so a
 * hidden tab takes no seat.
 * @implements {Activity}
 */
export class ContestMatch {
  /** @type {GameOver | null} */
  result = null;
  #seat;
  #plan;
  #versus;
  /** @type {RoomController | null} */
  #controller = null;
  /** @type {Session | null} */
  #session = null;
  #readyAt = Infinity;
  /** The `welcome` after which `ready` was sent. @type {Welcome | null} */
  #readyAfter = null;
  #outcome = make('div', { id: 'outcome' });
  #listening = new AbortController();

  /**
   * @param {{ room: string, token?: string }} seat
   * @param {MatchPlan} plan
   */
  constructor({ room, token }, plan) {
    this.#seat = { room, token };
    this.#plan = plan;
    this.#versus = plan.title ? showVersus(plan.title, () => this.#leave()) : null;
    if (plan.title) playTune('power_up');
    if (token) saveReservation(plan.address, { room, token });
    document.body.classList.add('in-contest');
    const leave = (/** @type {Event} */ click) => {
      click.preventDefault();
      click.stopPropagation();
      this.#leave();
    };
    byId('leave').addEventListener('click', leave, { signal: this.#listening.signal });
  }

  /** @param {number} now */
  frame(now) {
    const parent = { address: this.#plan.address, show: this.#show };
    (this.#controller ??= new RoomController(this.#seat, parent)).frame(now);
    const session = this.#session;
    if (session?.room?.phase !== 'lobby') return;
    this.#versus?.update(session, now);
    this.#readyAt = Math.min(this.#readyAt, now + (this.#versus ? VERSUS_MS : 0));
    if (now < this.#readyAt || this.#readyAfter === session.welcome) return;
    this.#readyAfter = session.welcome;
    session.send({ type: 'ready' });
  }

  interceptBack() {
    if (this.#listening.signal.aborted || this.result || this.#session?.failure) return false;
    showRoomAddress(this.#plan.address);
    // The way out may be another change of route, which has to wait for this one to end.
    queueMicrotask(() => this.#leave());
    return true;
  }

  close() {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    const failure = this.#session?.failure;
    if (!failure || !RECOVERABLE.includes(failure.code)) saveReservation(this.#plan.address, null);
    this.#controller?.close();
    this.#versus?.close();
    this.#outcome.remove();
    document.body.classList.remove('in-contest');
  }

  /** @param {Session} session */
  #show = (session) => {
    this.#session = session;
    const { failure, room, result, welcome } = session;
    if (result && welcome && !this.result) this.#ended(result, welcome);
    if (failure) {
      // The room closes soon after the match, and the results stay on the screen.
      if (this.result) showScreen('results');
      else if (RECOVERABLE.includes(failure.code) || failure.code === 'banned') showFailure(failure);
      else this.#exit(failure);
      return true;
    }
    if (room && room.phase !== 'lobby') return false;
    showScreen(this.#versus ? 'versus' : 'waiting');
    return true;
  };

  /** @type {(result: GameOver, welcome: Welcome) => void} */
  #ended(result, welcome) {
    this.result = result;
    saveReservation(this.#plan.address, null);
    fill(this.#outcome, this.#plan.outcome(result, welcome));
    byId('ranks').parentElement?.after(this.#outcome);
  }

  async #leave() {
    const text = !this.result && this.#plan.cost;
    const sure = !text || (await ask({ title: 'Leave the match?', text, yes: 'Leave', no: 'Stay' }));
    if (sure && !this.#listening.signal.aborted) this.#exit();
  }

  /** @param {Failure} [failure] */
  #exit(failure) {
    this.close();
    if (failure?.byOperator) showNotice(failure.message);
    this.#plan.exit(failure);
  }
}
