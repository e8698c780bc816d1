/** @import { Activity } from '../../types/client' */
/** @import { GameOver, Welcome } from '../../types/wire' */
/** @import { Failure } from '../net/connection.js' */
/** @import { Session } from '../net/session.js' */
/** @import { Child } from '../ui/dom.js' */

import { h, render } from 'preact';
import { Room } from '../play/room.js';
import { Waiting } from '../ui/screen.js';
import { playTune } from '../play/sound.js';
import { ask } from '../ui/dialogs.js';
import { fill, make } from '../ui/dom.js';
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
 * @property {Element} [badge]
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
  #root = make('div', '');
  /** @type {Session | null} */
  #session = null;
  #readyAt = Infinity;
  /** The `welcome` after which `ready` was sent. @type {Welcome | null} */
  #readyAfter = null;
  #outcome = make('div', 'stack');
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
  }

  /** @param {number} now */
  frame(now) {
    if (this.#listening.signal.aborted) return;
    if (!this.#root.isConnected) {
      /** @type {(element?: Element) => any} */
      const holding = (element) => h('div', { ref: (/** @type {Element | null} */ place) => void (element && element.parentNode !== place && place?.append(element)) });
      const contest = {
        address: this.#plan.address,
        lobby: () => (this.#versus ? null : h(Waiting, {})),
        outcome: () => holding(this.#outcome),
        badge: holding(this.#plan.badge),
        changed: this.#show,
        leave: () => this.#leave(),
      };
      document.getElementById('old')?.append(this.#root);
      render(h(Room, { request: this.#seat, contest }), this.#root);
    }
    const session = this.#session;
    if (session?.room?.phase !== 'lobby') return;
    this.#versus?.update(session, now);
    this.#readyAt = Math.min(this.#readyAt, now + (this.#versus ? VERSUS_MS : 0));
    if (now < this.#readyAt || this.#readyAfter === session.welcome) return;
    this.#readyAfter = session.welcome;
    session.send({ type: 'ready' });
  }

  interceptBack() {
    return false;
  }

  close() {
    if (this.#listening.signal.aborted) return;
    this.#listening.abort();
    const failure = this.#session?.failure;
    if (!failure || !RECOVERABLE.includes(failure.code)) saveReservation(this.#plan.address, null);
    render(null, this.#root);
    this.#root.remove();
    this.#versus?.close();
    this.#outcome.remove();
  }

  /** @param {Session} session */
  #show = (session) => {
    this.#session = session;
    const { failure, result, welcome } = session;
    if (result && welcome && !this.result) this.#ended(result, welcome);
    if (failure && !this.result && !RECOVERABLE.includes(failure.code) && failure.code !== 'banned') this.#exit(failure);
  };

  /** @type {(result: GameOver, welcome: Welcome) => void} */
  #ended(result, welcome) {
    this.result = result;
    saveReservation(this.#plan.address, null);
    fill(this.#outcome, this.#plan.outcome(result, welcome));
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
