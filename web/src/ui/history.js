/** @import { Activity } from '../../types/client' */
/** @import { BestScore, MatchPage, MatchRecord } from '../../types/wire' */

import { fetchModes, messageOf, requestJson } from '../api.js';
import { ago, formatScore, formatTime } from '../format.js';
import { byId, fill, make, seatMark, setVisible, showScreen } from './dom.js';
import { verdict } from './results.js';

const PAGE_SIZE = 10;

/**
 * Recent matches and best scores.
 * @implements {Activity}
 */
export class HistoryScreen {
  #closed = false;
  #mode = '';

  constructor() {
    for (const id of ['matches', 'best', 'best-modes']) fill(byId(id), []);
    showScreen('history');
    this.#listMatches(null);
    this.#listModes();
  }

  close() {
    this.#closed = true;
  }

  /** @param {string | null | undefined} before */
  async #listMatches(before) {
    const [list, more] = [byId('matches'), byId('more-matches')];
    setVisible(more, false);
    try {
      /** @type {MatchPage} */
      const page = await requestJson(
        `matches?limit=${PAGE_SIZE}${before ? `&before=${encodeURIComponent(before)}` : ''}`,
      );
      if (this.#closed) return;
      const lines = page.matches.map(matchLine);
      list.append(...lines);
      if (before) lines[0]?.querySelector('a')?.focus();
      if (!list.children.length) list.append(note('No public match has finished yet.'));
      setVisible(more, page.next);
      more.onclick = () => this.#listMatches(page.next);
    } catch (error) {
      if (!this.#closed) list.append(note(messageOf(error)));
    }
  }

  async #listModes() {
    const modes = await fetchModes().catch(() => []);
    const choices = modes.map(({ name, default: checked }) => {
      const onchange = () => this.#listBest(name);
      if (checked) onchange();
      return make('label', 'mode', make('input', { type: 'radio', name: 'best', checked, onchange }), name);
    });
    if (!this.#closed) fill(byId('best-modes'), choices);
  }

  /** @param {string} mode */
  async #listBest(mode) {
    this.#mode = mode;
    const lines = await requestJson(`scores?mode=${encodeURIComponent(mode)}`).then(
      (scores) => (scores.length ? scores.map(bestLine) : [note('No score yet. The first is a record.')]),
      (error) => [note(messageOf(error))],
    );
    if (!this.#closed && mode === this.#mode) fill(byId('best'), lines);
  }
}

/** @param {string} text */
const note = (text) => make('li', 'none', text);

/** @type {(id: string, label: string) => HTMLElement} */
const replayLink = (id, label) =>
  make(
    'a',
    { className: 'button', href: `?replay=${encodeURIComponent(id)}`, ariaLabel: `Replay: ${label}` },
    'Replay',
  );

/** @param {MatchRecord} match */
function matchLine(match) {
  const { id, mode, names, scores, seconds, ended_at_ms } = match;
  const team = match.won != null;
  const players = names.map(
    (name, seat) =>
      name != null &&
      make(
        'span',
        '',
        seatMark(seat),
        make('bdi', 'name', name),
        !team && make('b', '', formatScore(scores[seat])),
      ),
  );
  const about = make(
    'small',
    '',
    `${mode} · ${team ? `${formatScore(scores[names.findIndex(Boolean)] ?? 0)} points · ` : ''}${formatTime(seconds)} · ${ago(Date.now() - ended_at_ms)}`,
  );
  const title = verdict(match);
  return make(
    'li',
    '',
    make('div', 'grow', make('b', 'name', title), about),
    replayLink(id, title),
    make('div', 'line-up', ...players),
  );
}

/** @type {(best: BestScore, index: number) => HTMLElement} */
function bestLine({ id, name, score: points, ended_at_ms }, index) {
  const who = make(
    'div',
    'grow',
    make('bdi', 'name', name),
    make('small', '', ago(Date.now() - ended_at_ms)),
  );
  return make(
    'li',
    '',
    make('b', 'rank', String(index + 1)),
    who,
    make('b', 'points', formatScore(points)),
    replayLink(id, name),
  );
}
