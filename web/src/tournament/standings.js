/** @import { StandingsRow } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Summary } from './wording.js' */

import { nameText, ranking } from '../contest/ranking.js';
import { namesOf } from './rounds.js';
import { standingNote } from './wording.js';

/**
 * The standings, or before the start the list of entrants.
 * @param {Summary} summary
 * @param {StandingsRow[]} rows
 * @param {{ ownPlayer?: string, action?: (row: StandingsRow, name: string) => Child }} [options]
 */
export function standings(summary, rows, { ownPlayer, action } = {}) {
  const names = namesOf(rows);
  const list = ranking(
    rows.map((row) => {
      const name = names.get(row.player) ?? row.name;
      return {
        rank: row.rank,
        who: nameText(name),
        note: standingNote(row, summary),
        value: summary.phase === 'entry' ? undefined : String(row.points),
        own: row.player === ownPlayer,
        out: summary.phase === 'running' ? row.status !== 'active' : row.status === 'removed',
        action: action?.(row, name),
      };
    }),
    'Nobody has entered yet.',
  );
  list.classList.add('standings', summary.phase);
  return list;
}

/** @param {Summary} summary */
export const standingsTitle = ({ phase }) => (phase === 'entry' ? 'Entrants' : 'Standings');
