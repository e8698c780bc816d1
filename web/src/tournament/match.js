/** @import { Reserved, TournamentNews } from '../../types/wire' */

import { ContestMatch } from '../contest/match.js';
import { make } from '../ui/dom.js';
import { entryAddress } from './addresses.js';
import { stageLine } from './wording.js';

/** How long the results stay before the entrant is taken back. */
const RESULTS_MS = 7000;

/**
 * Plays an entrant's match, and goes back by itself after the results.
 * @param {Reserved} reserved
 * @param {TournamentNews} news As of the reservation.
 * @param {(match: ContestMatch) => void} back It may be called again, or after the match has been closed.
 */
export function tournamentMatch(reserved, news, back) {
  const exit = () => back(match);
  /** @type {ContestMatch} */
  const match = new ContestMatch(reserved, {
    address: entryAddress(news.code),
    title: `${stageLine(news)} · table ${news.you?.table?.table}`,
    cost:
      news.format === 'swiss'
        ? 'You forfeit it, and stay in the tournament.'
        : 'You forfeit it, and are out.',
    outcome() {
      setTimeout(exit, RESULTS_MS);
      return [
        make('div', 'row wrap', make('button', { className: 'primary', onclick: exit }, 'Continue')),
        make('small', '', 'You go back to the tournament in a moment.'),
      ];
    },
    exit,
  });
  return match;
}
