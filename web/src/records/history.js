/** @import { ModeListing } from '../../types/wire' */

import { fetchModes } from '../api.js';
import { modeTitle } from '../mode-titles.js';
import { fill, make } from '../ui/dom.js';
import { panel } from '../ui/page.js';
import { bestScores } from './best-scores.js';
import { matchList } from './match-list.js';
import { chosenMode, modeFilter } from './mode-filter.js';
import { showPage } from './page.js';

/** Shows the public matches and the best scores, of all modes or one. */
export function openHistory() {
  const [filter, matches, best] = [make('div', ''), make('div', 'wide'), make('div', '')];

  /** @param {string} mode */
  function showMatches(mode) {
    const empty = `No public match${mode && ` of ${modeTitle(mode)}`} has finished yet.`;
    fill(matches, [panel('Recent matches', matchList({ path: 'matches', mode, empty }))]);
  }

  /**
   * Scores of different modes cannot be compared, so with all modes chosen it shows the default mode's.
   * @type {(mode: string, modes: ModeListing[]) => void}
   */
  function showBest(mode, modes) {
    const listing = modes.find((each) => (mode ? each.name === mode : each.default));
    const name = listing?.name ?? mode;
    fill(best, [panel(name ? `Best scores in ${listing?.title ?? modeTitle(name)}` : 'Best scores', bestScores(name, !!listing?.team))]);
  }

  /** @param {ModeListing[]} modes */
  function showModes(modes) {
    /** @param {string} mode */
    const choose = (mode) => {
      showMatches(mode);
      showBest(mode, modes);
    };
    fill(filter, [modeFilter(['', ...modes.map(({ name }) => name)], choose)]);
    showBest(chosenMode(), modes);
  }

  showMatches(chosenMode());
  fetchModes().then(showModes, () => showModes([]));
  const title = 'Replays and best scores';
  return showPage('history', title, make('h1', '', title), filter, make('div', 'columns', matches, best));
}
