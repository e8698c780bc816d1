/** @import { ModeTotals } from '../../types/wire' */

import { formatScore } from '../format.js';
import { DRAFT_ID } from '../mode-titles.js';
import { make } from '../ui/dom.js';
import { modeLabel } from '../ui/mode-label.js';

const UNKNOWN = '–';

/** @type {(totals: ModeTotals[], field: 'matches' | 'wins' | 'saves' | 'misses') => number} */
export const sum = (totals, field) => totals.reduce((total, each) => total + each[field], 0);

/** @param {number | null | undefined} share */
const percent = (share) => (share == null ? UNKNOWN : `${Math.round(share * 100)}%`);

/** @type {(className: string, figures: string[][]) => HTMLElement} */
const figureList = (className, figures) =>
  make(
    'dl',
    className,
    ...figures.map(([label, value]) => make('div', '', make('dt', '', label), make('dd', '', value))),
  );

/**
 * The figures of all modes together.
 * @param {ModeTotals[]} totals
 */
export function overallTotals(totals) {
  const [saves, misses] = [sum(totals, 'saves'), sum(totals, 'misses')];
  return figureList('overall', [
    ['Matches', formatScore(sum(totals, 'matches'))],
    ['Wins', formatScore(sum(totals, 'wins'))],
    ['Save rate', percent(saves + misses ? saves / (saves + misses) : null)],
  ]);
}

/**
 * A row for each mode, the most played first.
 * @param {ModeTotals[]} totals
 */
export function totalsByMode(totals) {
  const rows = [...totals].sort((a, b) => b.matches - a.matches).map(modeRow);
  return make('ul', { id: 'totals', className: 'lines' }, ...rows);
}

/** @param {ModeTotals} totals */
function modeRow({ mode, matches, wins, save_rate, best_score }) {
  const figures = figureList('by-mode', [
    ['Matches', formatScore(matches)],
    ['Wins', formatScore(wins)],
    ['Save rate', percent(save_rate)],
    ['Best', best_score == null ? UNKNOWN : formatScore(best_score)],
  ]);
  return make('li', '', mode === DRAFT_ID ? make('b', '', 'Players’ modes') : modeLabel(mode, 'b'), figures);
}
