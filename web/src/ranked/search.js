/** @import { Activity } from '../../types/client' */
/** @import { ServerMessage } from '../../types/wire' */

import { messageOf, requestJson, socketEndpoint } from '../api.js';
import { ContestMatch } from '../contest/match.js';
import { ContestSocket } from '../contest/socket.js';
import { busyMarks } from '../contest/versus.js';
import { formatTime } from '../format.js';
import { playerKey, playerName } from '../identity.js';
import { keepAwake } from '../play/wake-lock.js';
import { make, setText, toast } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { showAnnouncement } from '../ui/operator-notice.js';
import { addScreen } from '../ui/page.js';
import { rankedMatch } from './match.js';
import { searchLine } from './wording.js';

/**
 * Waits for opponents, with a match against bots meanwhile if the player likes, and then plays the ranked match.
 * @implements {Activity}
 */
export class RankedSearch {
  #mode;
  #socket;
  #searching = true;
  /** The match against bots, and later the ranked one. @type {ContestMatch | null} */
  #match = null;
  #startedAt = performance.now();
  #caption = make('p', 'caption');
  #clock = make('b', { id: 'search-clock', role: 'timer' }, formatTime(0));
  #progress = make('p', 'lead');
  /** Shows over the match against bots that the search goes on. */
  #badge = make('small', { id: 'search-badge' });
  #screen;

  /** @param {string} mode */
  constructor(mode) {
    this.#mode = mode;
    setText(this.#caption, `Ranked ${mode}`);
    this.#screen = addScreen(
      { id: 'search', title: 'Looking for a match', className: 'notice' },
      busyMarks(),
      this.#caption,
      make('h1', '', 'Looking for a match'),
      this.#clock,
      this.#progress,
      make('button', { className: 'primary', onclick: () => this.#playBots() }, 'Play bots meanwhile'),
      make('a', { href: `?ranked&mode=${encodeURIComponent(mode)}` }, 'Stop looking'),
    );
    keepAwake(true);
    const join = { name: playerName(), key: playerKey(), ranked: true, mode };
    this.#socket = new ContestSocket(socketEndpoint(), join, {
      message: (message) =>
        message.type === 'announcement' ? showAnnouncement(message) : this.#receive(message),
      dropped: () => setText(this.#progress, 'Connection lost. Reconnecting…'),
      failed: (failure) => {
        this.close();
        showFailure(failure);
      },
    });
  }

  /** @param {number} now */
  frame(now) {
    this.#match?.frame(now);
    if (!this.#searching) return;
    const waited = formatTime(Math.max(0, now - this.#startedAt) / 1000);
    setText(this.#clock, waited);
    setText(this.#badge, `Still looking · ${waited}`);
  }

  interceptBack() {
    return !!this.#match?.interceptBack();
  }

  /** Ends the search too. */
  close() {
    this.#searching = false;
    this.#socket.close();
    this.#match?.close();
    this.#match = null;
    this.#screen.close();
    this.#badge.remove();
    keepAwake(false);
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (message.type === 'searching') {
      setText(this.#caption, `Ranked ${this.#mode} · your rating: ${message.rating}`);
      setText(this.#progress, searchLine(message));
    } else if (message.type === 'reserved') {
      this.close();
      this.#match = rankedMatch(message);
    }
  }

  async #playBots() {
    const body = { mode: this.#mode, bots: true };
    const answer = await requestJson('rooms', { method: 'POST', body }).catch((error) =>
      toast(messageOf(error)),
    );
    if (!answer || !this.#searching) return;
    const again = make(
      'button',
      { className: 'primary', onclick: () => this.#playBots() },
      'Play bots again',
    );
    const wait = make('button', { onclick: () => this.#wait() }, 'Just wait');
    this.#match?.close();
    this.#match = new ContestMatch(
      { room: answer.code },
      {
        address: location.search,
        badge: this.#badge,
        outcome: () => [
          make('p', 'lead', 'That match was not rated. The search for a ranked one goes on.'),
          make('div', 'row wrap', again, wait),
        ],
        exit: () => this.#wait(),
      },
    );
  }

  #wait() {
    this.#match?.close();
    this.#match = null;
    this.#screen.show();
    keepAwake(true);
  }
}
