/** @import { Activity } from '../../types/client' */
/** @import { Reserved, Tournament, TournamentNews } from '../../types/wire' */
/** @import { ContestMatch } from '../contest/match.js' */
/** @import { Failure } from '../net/connection.js' */

import { isNotFound, messageOf, requestJson } from '../api.js';
import { playerKey, playerName, storedKey } from '../identity.js';
import { keepAwake } from '../play/wake-lock.js';
import { ask } from '../ui/dialogs.js';
import { toast } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { apiPath } from './addresses.js';
import { TournamentFeed } from './feed.js';
import { tournamentMatch } from './match.js';
import { OwnCard } from './own-card.js';
import { isCalledOff } from './own-status.js';
import { PublicPage } from './public-page.js';

/** With more entrants than this, not every phone fetches the full state on each change. */
const MOST_FOLLOWED_IN_FULL = 32;

/**
 * Runs a tournament's page. It enters the reader, takes them to each match and back, and ends as the lasting page.
 * The server knows who has entered, so a reload needs nothing but the player's key.
 * @implements {Activity}
 */
export class EntrantScreen {
  #code;
  #card = new OwnCard({ enter: () => this.#enter(), withdraw: () => this.#withdraw() });
  #page;
  /** @type {TournamentFeed | null} */
  #feed = null;
  /** @type {{ match: ContestMatch, room: string, round: number } | null} */
  #playing = null;
  /** @type {string | undefined} */
  #player;
  #refusal = '';
  #askedForAll = false;
  #listening = new AbortController();

  /** @param {string} code */
  constructor(code) {
    this.#code = code;
    this.#page = new PublicPage(code, this.#card.element);
    document.addEventListener('visibilitychange', () => this.#stayAwake(), {
      signal: this.#listening.signal,
    });
    this.#load().catch((error) => {
      if (this.#listening.signal.aborted) return;
      showFailure({ code: isNotFound(error) ? 'no_tournament' : 'unreachable', message: messageOf(error) });
    });
  }

  /** @param {number} now */
  frame(now) {
    if (this.#playing) return this.#playing.match.frame(now);
    this.#page.watchCard.frame(now);
    if (this.#feed) this.#page.heading.showProgress(this.#feed.progress(now));
  }

  interceptBack() {
    return !!this.#playing?.match.interceptBack();
  }

  close() {
    this.#listening.abort();
    this.#feed?.close();
    this.#playing?.match.close();
    this.#playing = null;
    this.#page.watchCard.close();
    this.#page.screen.close();
    keepAwake(false);
  }

  async #load() {
    const key = storedKey();
    /** @type {[Tournament, { player: string } | null]} */
    const [tournament, profile] = await Promise.all([
      requestJson(apiPath(this.#code)),
      key && requestJson('me', { key }),
    ]);
    if (this.#listening.signal.aborted) return;
    this.#player = profile?.player;
    this.#page.heading.show(tournament);
    this.#page.showAll(tournament, this.#player);
    const status = tournament.standings.find(({ player }) => player === this.#player)?.status;
    // An empty name keeps the one that they entered under.
    if (status === 'active' || status === 'eliminated') this.#follow({ name: '', key });
    else if (tournament.phase !== 'finished') this.#follow(null);
  }

  #enter() {
    this.#refusal = '';
    this.#follow({ name: playerName(), key: playerKey() });
  }

  async #withdraw() {
    const text = 'You get no more matches, and keep the points that you have.';
    if (!(await ask({ title: 'Withdraw from the tournament?', text, yes: 'Withdraw', no: 'Stay' }))) return;
    this.#feed?.socket.send({ type: 'leave' });
    this.#follow(null);
  }

  /** @param {{ name: string, key: string | null } | null} entrant */
  #follow(entrant) {
    this.#feed?.close();
    this.#feed = new TournamentFeed(this.#code, entrant, {
      news: (news) => this.#showNews(news),
      wantsTournament: (news) => !this.#playing && this.#showsAll(news),
      tournament: (tournament) => this.#page.showAll(tournament, this.#player),
      reserved: (reserved) => this.#play(reserved),
      refused: entrant ? (failure) => this.#refused(failure) : undefined,
    });
  }

  /** @param {Failure} failure */
  #refused({ message }) {
    this.#refusal = message;
    this.#comeBack();
    this.#follow(null);
  }

  /** @param {TournamentNews} news */
  #showsAll({ entrants, phase }) {
    return this.#askedForAll || entrants <= MOST_FOLLOWED_IN_FULL || phase === 'finished';
  }

  /** @param {TournamentNews} news */
  #showNews(news) {
    const { you } = news;
    this.#player = you?.standing.player ?? this.#player;
    this.#page.heading.show(news);
    if (you) this.#card.showStatus(news, you);
    else this.#card.showWayIn(news, this.#refusal);
    if (!this.#showsAll(news)) {
      this.#page.showLeaders(news, () => {
        this.#askedForAll = true;
        this.#feed?.refresh();
      });
    }
    const playing = this.#playing;
    if (playing && !playing.match.result && isCalledOff(news, playing.round)) {
      this.#comeBack();
      toast('That match is over.');
    }
    if (!this.#playing) this.#stayAwake();
  }

  /** @param {Reserved} reserved */
  #play(reserved) {
    const news = this.#feed?.news;
    if (!news || reserved.room === this.#playing?.room) return;
    this.#playing?.match.close();
    this.#page.watchCard.close();
    const match = tournamentMatch(
      reserved,
      news,
      (ended) => ended === this.#playing?.match && this.#comeBack(),
    );
    this.#playing = { match, room: reserved.room, round: news.round };
  }

  #comeBack() {
    this.#playing?.match.close();
    this.#playing = null;
    this.#page.screen.show();
    this.#feed?.refresh();
    this.#stayAwake();
  }

  /** A phone that sleeps would miss its next match. */
  #stayAwake() {
    const news = this.#feed?.news;
    keepAwake(!document.hidden && news?.phase !== 'finished' && news?.you?.standing.status === 'active');
  }
}
