/** @import { BestScore, Opponent } from '../../types/wire' */

import { messageOf, requestJson } from '../api.js';
import { ago, counted, formatScore, isolated } from '../format.js';
import { distinctNames } from '../names.js';
import { fill, make } from '../ui/dom.js';
import { playerLink, replayLink } from './links.js';

const ROWS = 10;

/**
 * The table of a mode's best scores, which loads itself.
 * @param {string} mode
 * @param {boolean} team Whether the others in a match were partners.
 */
export function bestScores(mode, team) {
  const list = make('ol', { id: 'best', className: 'lines' }, make('li', 'none', 'Loading…'));
  /** @param {string} text */
  const say = (text) => fill(list, [make('li', 'none', text)]);
  /** @param {BestScore[]} scores */
  const show = (scores) => {
    const names = distinctNames(scores.map(({ name }) => name));
    const rows = scores.map((best, index) => scoreRow({ ...best, name: names[index] }, index + 1, team));
    if (rows.length) fill(list, rows);
    else say('No score yet. Play a whole match, and the first is yours.');
  };
  requestJson(`scores?mode=${encodeURIComponent(mode)}&limit=${ROWS}`).then(show, (error) =>
    say(messageOf(error)),
  );
  return list;
}

/**
 * Whom a score was made against, such as "against Bo and 2 hard bots". Empty if that is not known.
 * @type {(others: Opponent[] | undefined, team: boolean) => string}
 */
export function describeOpponents(others = [], team) {
  const people = others.filter(({ bot }) => !bot).map(({ name }) => isolated(name));
  const bots = ['hard', 'normal', 'easy'].flatMap((strength) => {
    const count = others.filter(({ bot }) => bot === strength).length;
    return count ? counted(count, `${strength} bot`) : [];
  });
  const all = new Intl.ListFormat('en-GB').format([...people, ...bots]);
  return all && `${team ? 'with' : 'against'} ${all}`;
}

/** @type {(best: BestScore, rank: number, team: boolean) => HTMLElement} */
function scoreRow({ id, player, name, score, against, ended_at_ms }, rank, team) {
  const facts = [describeOpponents(against, team), ago(Date.now() - ended_at_ms)].filter(Boolean);
  const who = playerLink(player, make('bdi', 'name', name));
  return make(
    'li',
    '',
    make('b', 'place', String(rank)),
    make('div', 'entry', who, make('b', 'points', formatScore(score)), replayLink(id, name)),
    make('small', '', facts.join(' · ')),
  );
}
