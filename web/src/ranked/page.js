/** @import { Child } from '../ui/dom.js' */

import { fetchModes } from '../api.js';
import { chosenMode, modeFilter } from '../records/mode-filter.js';
import { make } from '../ui/dom.js';
import { addPage, load } from '../ui/page.js';

const DEFAULT_MODE = 'duel';
const tabs = [
  ['?ranked', 'Ranked'],
  ['?leaderboard', 'Leaderboard'],
];

/**
 * Shows a screen of ranked play, with a choice among the ranked modes.
 * @param {string} id
 * @param {string} title
 * @param {(mode: string) => Promise<Child[]>} render What goes under the choice.
 */
export function showRankedPage(id, title, render) {
  const body = load(make('div', 'column'), async () => {
    const modes = (await fetchModes()).filter(({ ranked }) => ranked).map(({ name }) => name);
    modes.sort((a, b) => Number(b === DEFAULT_MODE) - Number(a === DEFAULT_MODE));
    /** @param {string} mode */
    const part = (mode) => load(make('div', 'column'), () => render(mode));
    let shown = part(chosenMode() || modes[0]);
    // A new element for each choice, so that a slow answer cannot replace a later one.
    return [modeFilter(modes, (mode) => shown.replaceWith((shown = part(mode)))), shown];
  });
  return addPage({ id, title, tabs }, make('h1', '', title), body);
}
