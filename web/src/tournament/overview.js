/** @import { Tournament } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */
/** @import { RoundList } from './round-list.js' */
/** @import { Drawing } from './table-card.js' */

import { make } from '../ui/dom.js';
import { panel } from '../ui/page.js';
import { apiPath } from './addresses.js';
import { bracket } from './bracket.js';
import { bracketOf } from './rounds.js';
import { standings, standingsTitle } from './standings.js';
import { rulesLine } from './wording.js';

/** Earlier rounds of a knockout are listed, since they would not fit beside these. */
const BRACKET_ROUNDS = 4;
/** Up to this many matches, a finished tournament shows every round open. */
const MOST_OPEN_MATCHES = 64;

/**
 * The standings and every match.
 * @type {(drawing: Drawing, list: RoundList) => Child[]}
 */
export function overview(drawing, list) {
  const { tournament, ownPlayer } = drawing;
  const { format, phase, rounds } = tournament;
  const tree = format === 'knockout' ? bracketOf(tournament).slice(-BRACKET_ROUNDS) : [];
  const listed = Math.min(rounds.length, (tree[0]?.round ?? Infinity) - 1);
  const allOpen =
    phase === 'finished' && rounds.flatMap(({ matches }) => matches).length <= MOST_OPEN_MATCHES;
  const table = panel(
    standingsTitle(tournament),
    standings(tournament, tournament.standings, { ownPlayer }),
    smallPrint(tournament),
  );
  const matches =
    listed > 0 &&
    panel(
      'Matches',
      list.draw(drawing, listed, (round) => allOpen || round === rounds.length),
    );
  return [
    tree.length > 0 && tree[0].round <= rounds.length && bracket(drawing, tree),
    make('div', 'columns', table, matches && make('div', 'wide', matches)),
  ];
}

/**
 * The rules of the standings, and their file.
 * @param {Tournament} tournament
 */
export function smallPrint(tournament) {
  const href = `api/${apiPath(tournament.code)}/standings.csv`;
  // A link with a target is left to the browser.
  const csv = make('a', { id: 'csv', href, target: '_self', download: '' }, 'Download as CSV');
  return make(
    'div',
    'small-print',
    make('small', '', rulesLine(tournament)),
    tournament.phase !== 'entry' && csv,
  );
}
