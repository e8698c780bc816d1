/** @import { Daily } from '../../types/wire' */

import { nameForm } from '../contest/name-form.js';
import { nameText, ranking } from '../contest/ranking.js';
import { counted, formatScore } from '../format.js';
import { distinctNames } from '../names.js';
import { playerLink, replayLink } from '../records/links.js';
import { make } from '../ui/dom.js';
import { linkButton, panel } from '../ui/page.js';
import { ownScore } from './score.js';
import { addDays, dayName, nextBoardLine, streakLine } from './wording.js';

const INTRODUCTION =
  'Everyone gets the same board today, and plays it alone. The first attempt that you finish is your score.';

/**
 * A day's page: the way in or the player's score, and the table.
 * @param {Daily} board
 * @param {() => void} play
 */
export function boardPage(board, play) {
  const { day, ends_in_ms, players } = board;
  const heading = make(
    'div',
    'heading',
    make('p', 'caption', dayName(day)),
    make('h1', '', 'Daily board'),
    make('p', 'none', ends_in_ms ? `${nextBoardLine(ends_in_ms)}, at midnight UTC.` : 'This day is over.'),
  );
  const card = make(
    'div',
    'card dark',
    ownScore(board),
    ...(ends_in_ms ? todaysOffer(board, play) : [linkButton('Today’s board', '?daily', 'primary')]),
  );
  const table = panel(
    players ? counted(players, 'player') : 'The day’s table',
    dayTable(board),
    make('a', { href: `?daily=${addDays(day, -1)}` }, '‹ The day before'),
  );
  return [heading, make('div', 'columns', card, table)];
}

/** @type {(board: Daily, play: () => void) => HTMLElement[]} */
function todaysOffer(board, play) {
  const streak = make('p', '', streakLine(board));
  return board.you
    ? [streak, make('button', { onclick: play }, 'Play again, for practice')]
    : [make('p', '', INTRODUCTION), streak, nameForm('Play today’s board', play)];
}

/**
 * The best of the day, and the player wherever they stand.
 * @param {Daily} board
 */
function dayTable({ table, you, ends_in_ms }) {
  const rows = !you || table.some(({ player }) => player === you.player) ? table : [...table, you];
  const names = distinctNames(rows.map(({ name }) => name));
  return ranking(
    rows.map(({ rank, player, score, id }, index) => ({
      rank,
      who: playerLink(player, nameText(names[index])),
      value: formatScore(score),
      own: player === you?.player,
      action: replayLink(id, names[index]),
    })),
    ends_in_ms ? 'Nobody has finished it yet. Be the first.' : 'Nobody played that day.',
  );
}
