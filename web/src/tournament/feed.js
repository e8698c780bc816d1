/** @import { Join, Reserved, Tournament, TournamentNews } from '../../types/wire' */
/** @import { Failure } from '../net/connection.js' */

import { requestJson, socketEndpoint } from '../api.js';
import { ContestSocket } from '../contest/socket.js';
import { toast } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { showAnnouncement } from '../ui/operator-notice.js';
import { apiPath } from './addresses.js';
import { progressLine } from './wording.js';

/** The least time between two requests for the full state. */
const FETCH_GAP_MS = 1000;

/**
 * @typedef {object} FeedListener
 * @property {(news: TournamentNews) => void} news
 * @property {(tournament: Tournament) => void} tournament
 * @property {(news: TournamentNews) => boolean} [wantsTournament] Whether to fetch the full state. By default, yes.
 * @property {(reserved: Reserved) => void} [reserved]
 * @property {(failure: Failure) => void} [refused] By default, the failure screen is shown.
 */

/** Follows one tournament: its news comes on a socket, and its full state is fetched when that tells of a change. */
export class TournamentFeed {
  /** @type {TournamentNews | null} */
  news = null;
  socket;
  #code;
  #listener;
  #newsAt = 0;
  #connected = true;
  /** Of the full state that the listener has. */
  #revision = -1;
  #fetching = false;
  #closed = false;

  /**
   * @param {string} code
   * @param {Pick<Join, 'name' | 'key'> | null} entrant Null to listen without entering.
   * @param {FeedListener} listener
   */
  constructor(code, entrant, listener) {
    this.#code = code;
    this.#listener = listener;
    const join = { ...(entrant ?? { name: '', spectate: true }), tournament: code };
    this.socket = new ContestSocket(socketEndpoint(), join, {
      message: (message) => {
        if (message.type === 'announcement') showAnnouncement(message);
        if (message.type === 'ignored') toast(message.reason);
        if (message.type === 'reserved') listener.reserved?.(message);
        if (message.type !== 'tournament') return;
        this.news = message;
        this.#newsAt = performance.now();
        this.#connected = true;
        listener.news(message);
        this.refresh();
      },
      dropped: () => (this.#connected = false),
      failed:
        listener.refused ??
        (({ code, message }) =>
          showFailure({ code: code === 'not_found' ? 'no_tournament' : code, message })),
    });
  }

  /**
   * What the tournament is waiting for. May be called on every frame.
   * @param {number} now
   */
  progress(now) {
    if (!this.news) return '';
    return this.#connected
      ? progressLine(this.news, Math.max(0, now - this.#newsAt))
      : 'Connection lost. Reconnecting…';
  }

  /** Fetches the full state, for as long as it is wanted and behind the news. */
  async refresh() {
    if (this.#fetching) return;
    this.#fetching = true;
    while (this.#isBehind) {
      const tournament = await requestJson(apiPath(this.#code)).catch(() => null);
      if (tournament) this.accept(tournament);
      await new Promise((resolve) => setTimeout(resolve, FETCH_GAP_MS));
    }
    this.#fetching = false;
  }

  /**
   * Hands on a full state, unless the listener has a newer one.
   * @param {Tournament} tournament
   */
  accept(tournament) {
    if (this.#closed || tournament.revision <= this.#revision) return;
    this.#revision = tournament.revision;
    this.#listener.tournament(tournament);
  }

  close() {
    this.#closed = true;
    this.socket.close();
  }

  get #isBehind() {
    const { news } = this;
    if (this.#closed || !news || news.revision <= this.#revision) return false;
    return this.#listener.wantsTournament?.(news) ?? true;
  }
}
