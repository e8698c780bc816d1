/** @import { Activity } from '../../types/client' */
/** @import { Tournament } from '../../types/wire' */

import { keepAwake } from '../play/wake-lock.js';
import { fill, make, setText, setVisible } from '../ui/dom.js';
import { localWarning } from '../ui/local-warning.js';
import { addScreen } from '../ui/page.js';
import { typedAddress } from '../ui/room/invitation.js';
import { TournamentFeed } from './feed.js';
import { Heading } from './heading.js';
import { codeLetters, inviteQr } from './invitation.js';
import { LiveTable, spectate } from './live-table.js';
import { Lobbies } from './lobbies.js';
import { podium } from './podium.js';
import { nextLiveTable } from './rounds.js';
import { panelsOf } from './screen-panels.js';
import { showAwaited } from './table-card.js';
import { isOpen } from './wording.js';

/** Nobody scrolls a television, so a long list turns its own pages. */
const PAGE_TURN_MS = 7000;

/**
 * Shows a tournament to a room: the way in, then a live match beside the standings or the bracket, then the podium.
 * @implements {Activity}
 */
export class BigScreen {
  #heading = new Heading();
  #live = new LiveTable();
  #lobbies = new Lobbies(spectate);
  #purpose = make('span', '');
  #podium = make('div', { id: 'winners' });
  #panels = [0, 1].map(() => ({
    title: make('h2', 'caption'),
    body: make('div', { className: 'pages', tabIndex: 0 }),
  }));
  #screen;
  #feed;
  /** @type {Tournament | null} */
  #tournament = null;
  #turning = setInterval(() => this.#panels.forEach(({ body }) => turnPage(body)), PAGE_TURN_MS);
  #listening = new AbortController();

  /** @param {string} code */
  constructor(code) {
    const address = make('p', '', this.#purpose, make('b', '', typedAddress));
    const wayIn = make(
      'div',
      { id: 'way-in' },
      inviteQr(code),
      make('div', '', address, codeLetters(code), localWarning()),
    );
    const panels = this.#panels.map(({ title, body }) => make('div', 'screen-panel', title, body));
    const parts = [
      this.#heading.element,
      wayIn,
      this.#live.element,
      this.#podium,
      make('div', { id: 'screen-panels' }, ...panels),
    ];
    this.#screen = addScreen({ id: 'tournament-screen', title: 'Big screen', className: 'dark' }, ...parts);
    this.#feed = new TournamentFeed(code, null, {
      news: (news) => this.#heading.show(news),
      tournament: (tournament) => this.#show(tournament),
    });
    document.addEventListener('visibilitychange', () => keepAwake(!document.hidden), {
      signal: this.#listening.signal,
    });
    keepAwake(true);
  }

  /** @param {number} now */
  frame(now) {
    const progress = this.#feed.progress(now);
    this.#heading.showProgress(progress);
    if (this.#tournament?.phase !== 'running') return;
    if (this.#live.isStale(now)) this.#live.watchTable(nextLiveTable(this.#tournament, this.#live.room));
    this.#live.frame(now, progress);
    showAwaited(this.#screen.element, this.#lobbies, now);
  }

  close() {
    this.#listening.abort();
    clearInterval(this.#turning);
    this.#feed.close();
    this.#lobbies.close();
    this.#live.watch(null);
    this.#screen.close();
    keepAwake(false);
  }

  /** @param {Tournament} tournament */
  #show(tournament) {
    const isNewStage = !this.#tournament || stageOf(tournament) !== stageOf(this.#tournament);
    const { phase, rounds } = (this.#tournament = tournament);
    this.#lobbies.follow(tournament, performance.now());
    this.#screen.element.dataset.phase = phase;
    const purpose = phase === 'finished' ? 'For replays' : isOpen(tournament) ? 'To enter' : 'To follow';
    setText(this.#purpose, `${purpose}, scan or go to `);
    fill(this.#podium, [phase === 'finished' && podium(tournament)]);
    const contents = panelsOf(tournament);
    this.#panels.forEach(({ title, body }, index) => {
      if (body.parentElement) setVisible(body.parentElement, contents[index]);
      setText(title, contents[index]?.[0] ?? '');
      fill(body, [contents[index]?.[1]]);
      if (isNewStage) body.scrollTop = 0;
    });
    // A room plays on when the organiser has decided its table, or had it played again.
    const counts = rounds.at(-1)?.matches.some(({ room }) => room === this.#live.room);
    if (phase !== 'running' || (!counts && !this.#live.isOver)) this.#live.watch(null);
  }
}

/**
 * Differs for the entries, each round, each break and the end.
 * @param {Tournament} tournament
 */
const stageOf = ({ phase, round, next_round_in_ms }) => `${phase} ${round} ${next_round_in_ms == null}`;

/** @param {HTMLElement} list */
function turnPage(list) {
  const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 2;
  list.scrollTop = atEnd ? 0 : list.scrollTop + list.clientHeight * 0.85;
}
