// What the big screen shows of a tournament in each phase.

/** @import { Tournament } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */

import { nameText } from '../contest/ranking.js';
import { make } from '../ui/dom.js';
import { bracket } from './bracket.js';
import { roundCards } from './round-list.js';
import { bracketOf, namesOf } from './rounds.js';
import { standings } from './standings.js';
import { roundName } from './wording.js';

const BRACKET_ROUNDS = 3;
/** A round with more tables than this is too tall for a bracket, and is shown as cards. */
const MOST_BRACKET_SLOTS = 4;

/**
 * The titles and contents of one or two panels.
 * @type {(tournament: Tournament) => [title: string, contents: Child][]}
 */
export function panelsOf(tournament) {
  const { phase, format, round } = tournament;
  const names = namesOf(tournament.standings);
  const drawing = { tournament, names };
  if (phase === 'entry') {
    // The newest first, so that whoever has just entered sees their name.
    const chips = tournament.standings
      .map(({ player }) => make('li', '', nameText(names.get(player) ?? '')))
      .reverse();
    return [
      [
        'Entrants',
        chips.length ? make('ul', 'chips', ...chips) : make('p', 'none', 'Nobody has entered yet.'),
      ],
    ];
  }
  /** @type {[string, Child]} */
  const table = ['Standings', standings(tournament, tournament.standings)];
  if (phase === 'finished') return [table];
  /** @type {[string, Child]} */
  const tables = [roundName(tournament, round), roundCards(drawing, round)];
  if (format === 'swiss') return [table, tables];
  const columns = bracketOf(tournament);
  const fitting = columns.filter(({ slots }) => slots.length <= MOST_BRACKET_SLOTS).slice(-BRACKET_ROUNDS);
  return [fitting[0]?.round <= round ? ['', bracket(drawing, fitting)] : tables];
}
