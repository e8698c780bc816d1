/** @import { MatchPage, MatchRecord } from '../../types/wire' */
/** @import { LineUpEntry } from './line-up.js' */

import { messageOf, requestJson } from '../api.js';
import { ago, formatScore } from '../format.js';
import { distinctNames } from '../names.js';
import { make, seatMark, setText, setVisible } from '../ui/dom.js';
import { modeLabel } from '../ui/mode-label.js';
import { colourSides } from '../ui/side-colours.js';
import { verdict } from '../verdict.js';
import { lineUp } from './line-up.js';
import { playerLink, replayLink } from './links.js';
import { correctionOf, factsOf, occasionOf } from './match-summary.js';

const PAGE_SIZE = 10;
/** A long public match may have seen any number come and go. */
const MOST_SHOWN_ENTRIES = 8;

/**
 * @typedef {object} MatchSource
 * @property {string} path Under `api/`.
 * @property {string} mode Empty for all modes.
 * @property {string | null} [key] The viewer's own key, for a path that needs it.
 * @property {string} [player] Whose matches they are.
 * @property {string} empty What to say if there are none.
 */

/**
 * A list of matches that loads itself, a page at a time.
 * @param {MatchSource} source
 */
export function matchList({ path, mode, key, player, empty }) {
  const list = make('ul', { id: 'matches', className: 'lines' });
  const note = make('p', { className: 'none', role: 'status' }, 'Loading…');
  const more = make('button', { id: 'more-matches', hidden: true, onclick: loadPage });
  const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(mode && { mode }) });

  async function loadPage() {
    setVisible(more, false);
    try {
      /** @type {MatchPage} */
      const { matches, next } = await requestJson(`${path}?${query}`, { key });
      const rows = matches.map((match) => matchRow(match, player, !!key));
      list.append(...rows);
      if (query.has('before')) rows[0]?.querySelector('a')?.focus();
      if (next) query.set('before', next);
      setText(note, list.children.length ? '' : empty);
      setText(more, 'Older matches');
      setVisible(more, next);
    } catch (error) {
      setText(note, messageOf(error));
      setText(more, 'Try again');
      setVisible(more, true);
    }
  }
  loadPage();
  return make('div', 'match-list', list, note, more);
}

/** @type {(match: MatchRecord, player: string | undefined, isOwn: boolean) => HTMLElement} */
function matchRow(match, player, isOwn) {
  const { id, mode, names, ticks, ended_at_ms, winners } = match;
  const entries = lineUp(match);
  const finishers = entries.filter(({ left }) => !left);
  const ownSeats = finishers.filter((entry) => isOwn && entry.player === player).map(({ seat }) => seat);
  const ownSeat = ownSeats.find((seat) => winners.includes(seat)) ?? ownSeats[0];
  const played = verdict({ ...match, names: distinctNames(names) }, ownSeat);
  const correction = correctionOf(match);
  const title = correction || played;
  const team = match.won != null;
  const facts = [correction && `as played: ${played}`, ...factsOf(match), ago(Date.now() - ended_at_ms)];
  const about = make('small', '', modeLabel(mode), ` · ${facts.filter(Boolean).join(' · ')}`);
  const cards = entries.slice(0, MOST_SHOWN_ENTRIES).map((entry) => entryCard(entry, team, player));
  const unshown = entries.length - cards.length;
  const row = make(
    'li',
    '',
    make('div', 'summary', occasionLabel(match), make('b', '', title), about),
    ticks > 0 && replayLink(id, title),
    make('ul', 'line-up', ...cards, unshown > 0 && make('li', 'none', `and ${unshown} more`)),
  );
  colourSides(row, match);
  return row;
}

/** @param {MatchRecord} match */
function occasionLabel(match) {
  const [text, code] = [occasionOf(match), match.tournament?.code];
  if (code) return make('a', { className: 'occasion', href: `?tournament=${code}` }, text);
  return !!text && make('span', 'occasion', text);
}

/** @type {(entry: LineUpEntry, team: boolean, highlighted: string | undefined) => HTMLElement} */
function entryCard({ player, name, seat, bot, points, late, left }, team, highlighted) {
  const note = bot ? 'bot' : left ? 'left' : late && 'joined late';
  const who = make('span', '', make('bdi', 'name', name), note && make('small', '', note));
  const earned = !team && make('b', '', formatScore(points));
  const card = make(
    'li',
    '',
    playerLink(player === highlighted ? null : player, seatMark(seat), who, earned),
  );
  card.classList.toggle('left', left);
  card.classList.toggle('own', player === highlighted);
  return card;
}
