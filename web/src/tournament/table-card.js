/** @import { Table, TableResult, Tournament } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Lobbies } from './lobbies.js' */

import { nameText } from '../contest/ranking.js';
import { formatScore, ordinal } from '../format.js';
import { make, setText } from '../ui/dom.js';

/**
 * @typedef {object} Drawing What the parts of one screen share.
 * @property {Tournament} tournament
 * @property {Map<string, string>} names By player.
 * @property {string} [ownPlayer]
 * @property {(table: Table, round: number) => Child[]} [actions] What can be done with a table.
 */

/**
 * One match: who plays, and how it went.
 * @type {(drawing: Drawing, table: Table, round: number) => HTMLElement}
 */
export function tableCard(drawing, table, round) {
  const { tournament, actions } = drawing;
  const { finished, corrected, replayed, results, players } = table;
  const isLive = !finished && tournament.phase === 'running';
  const tags = [
    isLive && make('span', 'tag live', 'live'),
    !isLive && !finished && make('span', 'tag', 'not played'),
    corrected && make('span', 'tag corrected', 'corrected'),
    replayed && make('span', 'tag', 'replayed'),
  ];
  const lines = players.map((player, index) => playerLine(drawing, player, table, results[index]));
  const card = make(
    'div',
    isLive ? 'table-card playing' : 'table-card',
    make('p', 'about', make('span', 'caption', `Table ${table.table}`), ...tags),
    make('ul', '', ...lines),
    isLive && make('p', 'awaited'),
    actions && make('div', 'table-actions', ...actions(table, round)),
  );
  if (table.room) card.dataset.room = table.room;
  return card;
}

/**
 * Writes on each card whom its table waits for. May be called on every frame.
 * @type {(root: HTMLElement, lobbies: Lobbies, now: number) => void}
 */
export function showAwaited(root, lobbies, now) {
  lobbies.update(now);
  for (const card of root.querySelectorAll('.table-card[data-room]')) {
    const line = lobbies.line(card.getAttribute('data-room') ?? '', now);
    card.querySelectorAll('.awaited').forEach((note) => setText(note, line));
    card.querySelectorAll('.live').forEach((tag) => setText(tag, line ? 'waiting' : 'live'));
  }
}

/** @type {(drawing: Drawing, players: string[]) => HTMLElement} */
export function byeCard(drawing, players) {
  const lines = players.map((player) => playerLine(drawing, player));
  return make(
    'div',
    'table-card bye',
    make('p', 'about', make('span', 'caption', 'Bye')),
    make('ul', '', ...lines),
  );
}

/** @type {(drawing: Drawing, player: string, table?: Table, result?: TableResult) => HTMLElement} */
function playerLine({ tournament, names, ownPlayer }, player, table, result) {
  const line = make('li', player === ownPlayer ? 'own' : '', nameText(names.get(player) ?? ''));
  if (!table || !result) return line;
  const { place, score, advances } = result;
  line.classList.add((tournament.format === 'knockout' ? advances : place === 1) ? 'won' : 'lost');
  line.append(make('small', '', place == null ? 'forfeit' : ordinal(place)));
  if (table.id && !table.walkover && place != null) line.append(make('b', '', formatScore(score)));
  return line;
}
