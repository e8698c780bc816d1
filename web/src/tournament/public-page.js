/** @import { Table, Tournament, TournamentNews } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */

import { fill, make } from '../ui/dom.js';
import { addPage, panel } from '../ui/page.js';
import { organiserAddress, screenAddress } from './addresses.js';
import { Heading } from './heading.js';
import { hostKeyOf } from './host-keys.js';
import { overview } from './overview.js';
import { podium } from './podium.js';
import { RoundList } from './round-list.js';
import { namesOf } from './rounds.js';
import { standings, standingsTitle } from './standings.js';
import { replayAction } from './table-actions.js';
import { WatchCard } from './watch-card.js';

/** A tournament as anyone sees it, from the first entry to long after the podium. */
export class PublicPage {
  heading = new Heading();
  watchCard = new WatchCard();
  screen;
  #podium = make('div', '');
  /** Who is on the podium. It is not drawn again for other news, which would restart its animation. */
  #placed = '';
  #body = make('div', 'column');
  #rounds = new RoundList();

  /**
   * @param {string} code
   * @param {HTMLElement} ownCard
   */
  constructor(code, ownCard) {
    const tabs = [
      hostKeyOf(code) ? [organiserAddress(code), 'Organise'] : [screenAddress(code), 'Big screen'],
    ];
    const parts = [this.heading.element, this.#podium, ownCard, this.watchCard.element, this.#body];
    this.screen = addPage({ id: 'tournament', title: 'Tournament', tabs }, ...parts);
  }

  /** @type {(tournament: Tournament, ownPlayer?: string) => void} */
  showAll(tournament, ownPlayer) {
    const steps = tournament.phase === 'finished' ? podium(tournament) : null;
    const placed = steps?.textContent ?? '';
    if (placed !== this.#placed) fill(this.#podium, [steps]);
    this.#placed = placed;
    const own = tournament.standings.find(({ player }) => player === ownPlayer);
    // Whoever went off to a replay would miss their next match.
    const isCompeting = tournament.phase === 'running' && own?.status === 'active';
    /** @type {(table: Table, round: number) => Child[]} */
    const actions = (table, round) => [
      this.watchCard.action(table, round),
      !isCompeting && replayAction(table, round),
    ];
    fill(
      this.#body,
      overview({ tournament, names: namesOf(tournament.standings), ownPlayer, actions }, this.#rounds),
    );
  }

  /**
   * Shows only what the news has: the leaders, and the reader.
   * @type {(news: TournamentNews, showAll: () => void) => void}
   */
  showLeaders(news, showAll) {
    const own = news.you?.standing;
    const rows = own && own.rank > news.leaders.length ? [...news.leaders, own] : news.leaders;
    const more = make('button', { id: 'show-all', onclick: showAll }, 'Show everyone, and every match');
    fill(this.#body, [
      panel(standingsTitle(news), standings(news, rows, { ownPlayer: own?.player })),
      make('div', '', more),
    ]);
  }
}
