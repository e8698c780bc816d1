/** @import { ModeRating, PlayerRatings } from '../../types/wire' */

import { requestJson } from '../api.js';
import { counted } from '../format.js';
import { make } from '../ui/dom.js';
import { load, panel } from '../ui/page.js';
import { formatRating, ratingLine } from './rating.js';

/**
 * A chart for each mode in which a player is rated. It loads itself, and stays empty if there is none.
 * @param {string} player
 */
export function ratingCharts(player) {
  return load(make('div', { id: 'ratings', className: 'column' }), async () => {
    /** @type {PlayerRatings} */
    const { ratings } = await requestJson(`players/${encodeURIComponent(player)}/ratings`);
    return ratings.map((rating) => panel(`Rating in ${rating.mode}`, ratingChart(rating)));
  });
}

/** @param {ModeRating} rating */
export function ratingChart({ mode, rating, uncertainty, provisional, matches, rank, history }) {
  const facts = [`± ${uncertainty}`, counted(matches, 'ranked match', 'ranked matches'), provisional && 'provisional'];
  const summary = make(
    'figcaption',
    '',
    make('b', 'rating', formatRating(rating, provisional)),
    make('small', '', facts.filter(Boolean).join(' · ')),
    make(
      'a',
      { href: `?leaderboard&mode=${encodeURIComponent(mode)}` },
      rank ? `No. ${rank}` : 'Leaderboard',
    ),
  );
  return make('figure', 'rating-chart', summary, history.length > 0 && plot(history));
}

/** @param {ModeRating['history']} history */
function plot(history) {
  const { low, high, points } = ratingLine(history);
  const line = `M${points.join('L')}`;
  const picture = svg('svg', { class: 'plot', viewBox: '0 0 100 100', preserveAspectRatio: 'none' });
  picture.append(
    svg('path', { class: 'area', d: `${line}V100H0Z` }),
    svg('path', { class: 'line', d: line }),
    svg('path', { class: 'latest', d: `M${points.at(-1)}h0` }),
  );
  const span = counted(history.length, 'match', 'matches');
  const ariaLabel = `From ${history[0].before} to ${history.at(-1)?.after} in ${span}`;
  const bounds = [high, low].map((bound) => make('small', '', String(bound)));
  return make('div', { role: 'img', ariaLabel }, picture, ...bounds);
}

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function svg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
