/** @import { Daily } from '../../types/wire' */

import { absoluteUrl } from '../api.js';
import { formatScore, ordinal } from '../format.js';
import { copyButton } from '../ui/clipboard.js';
import { make } from '../ui/dom.js';

/**
 * The player's counted attempt in figures, and the line to share. Null if they have none.
 * @param {Daily} board
 */
export function ownScore({ you, players, streak, share }) {
  if (!you) return null;
  const figures = [
    ['Score', formatScore(you.score)],
    [`of ${formatScore(players)}`, ordinal(you.rank)],
    ['Day streak', String(streak)],
  ].map(([label, value]) => make('div', '', make('dt', 'caption', label), make('dd', '', value)));
  const line = `${share} ${absoluteUrl('?daily')}`;
  const copy = make('button', '', 'Copy to share');
  copyButton(copy, () => line);
  return make(
    'div',
    'daily-score',
    make('dl', '', ...figures),
    make('div', 'row wrap', make('p', 'share grow', line), copy),
  );
}
