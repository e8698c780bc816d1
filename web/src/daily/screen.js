/** @import { Activity } from '../../types/client' */
/** @import { Daily, GameOver } from '../../types/wire' */
/** @import { Reservation } from '../contest/reservation.js' */

import { requestJson, socketEndpoint } from '../api.js';
import { ContestMatch } from '../contest/match.js';
import { loadReservation } from '../contest/reservation.js';
import { requestSettled } from '../contest/settled.js';
import { ContestSocket } from '../contest/socket.js';
import { playerKey, playerName } from '../identity.js';
import { redirect } from '../navigation.js';
import { loadItem, saveItem } from '../storage.js';
import { make, showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { addPage, linkButton, load } from '../ui/page.js';
import { boardPage } from './board.js';
import { ownScore } from './score.js';
import { attemptLine } from './wording.js';

const ADDRESS = '?daily';
/** An attempt belongs to the day on which it began, which may be over when it ends. */
const ATTEMPT_DAY = 'daily-attempt';

/**
 * Shows a day's table, and plays today's board.
 * @implements {Activity}
 */
export class DailyScreen {
  /** @type {Activity | null} */
  #page = null;
  /** @type {ContestSocket | null} */
  #socket = null;
  /** @type {ContestMatch | null} */
  #match = null;
  #dayEndsAt = Infinity;

  /** @param {string} day Empty for today. */
  constructor(day) {
    const reservation = !day && loadReservation(ADDRESS);
    if (reservation) this.#play(reservation);
    else this.#showBoard(day);
  }

  /** @param {number} now */
  frame(now) {
    if (this.#match) this.#match.frame(now);
    else if (!this.#socket && Date.now() >= this.#dayEndsAt) redirect(ADDRESS);
  }

  interceptBack() {
    return !!this.#match?.interceptBack();
  }

  close() {
    this.#socket?.close();
    this.#match?.close();
    this.#page?.close?.();
  }

  /** @param {string} day */
  #showBoard(day) {
    const body = load(make('div', 'column'), async () => {
      /** @type {Daily} */
      const board = await requestJson(pathOf(day), { key: playerKey() });
      if (board.ends_in_ms) this.#dayEndsAt = Date.now() + board.ends_in_ms;
      return boardPage(board, () => this.#reserve(board.day));
    });
    this.#page = addPage({ id: 'daily', title: 'Daily board' }, body);
  }

  /** @param {string} today */
  #reserve(today) {
    saveItem(ATTEMPT_DAY, today, 'sessionStorage');
    showScreen('waiting');
    const join = { name: playerName(), key: playerKey(), daily: true };
    this.#socket = new ContestSocket(socketEndpoint(), join, {
      message: (message) => message.type === 'reserved' && this.#play(message),
      failed: showFailure,
    });
  }

  /** @param {Reservation} reservation */
  #play(reservation) {
    this.#socket?.close();
    this.#match = new ContestMatch(reservation, {
      address: ADDRESS,
      cost: 'This attempt will not count.',
      outcome: (result) => [
        load(make('div', { role: 'status' }), () => attemptOutcome(result)),
        make('div', 'row wrap', linkButton('See today’s table', ADDRESS, 'primary')),
      ],
      exit: () => redirect(ADDRESS),
    });
  }
}

/** @param {string | null} day */
const pathOf = (day) => (day ? `daily?day=${encodeURIComponent(day)}` : 'daily');

/** @param {GameOver} result */
async function attemptOutcome({ id }) {
  const path = pathOf(loadItem(ATTEMPT_DAY, 'sessionStorage'));
  /** @type {Daily} */
  const board = await requestSettled(path, ({ you, pending }) => !!you || !pending, playerKey());
  return [make('p', 'lead', attemptLine(board, id)), ownScore(board)];
}
