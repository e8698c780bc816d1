// What a tournament means for one entrant. It does not touch the DOM.

/** @import { OwnEntry, TournamentNews } from '../../types/wire' */
/** @import { Summary } from './wording.js' */

import { ordinal } from '../format.js';

const STAY = 'Keep this page open. It takes you to each match, and brings you back.';
const SITTING_OUT = 'You withdrew, or missed two matches in a row. You get no more until you come back.';

/**
 * A headline, and what to do now.
 * @type {(summary: Summary, you: OwnEntry) => [string, string]}
 */
export function ownStatus({ phase, format, entrants }, { standing, bye, table }) {
  const { status, rank, player, points } = standing;
  if (status === 'removed') return ['You were removed', 'The organiser took you out of this tournament.'];
  if (phase === 'finished' && rank === 1 && points > 0) return ['You won the tournament!', ''];
  if (phase === 'finished') return [`You finished ${ordinal(rank)} of ${entrants}`, ''];
  if (phase === 'entry') return ['You are in', `The organiser will start the tournament. ${STAY}`];
  if (status === 'eliminated') return ['You are out', 'You can follow the rest of the tournament here.'];
  if (status === 'withdrawn') return ['You are sitting out', SITTING_OUT];
  if (bye) return ['You have a bye', `You get through this round without playing. ${STAY}`];
  if (!table) return ['You play from the next round', STAY];
  if (!table.finished) return ['You have a match in this round', STAY];
  const own = table.results.find((result) => result.player === player);
  if (own?.place == null) return ['You forfeited this round', `You missed the match, or most of it. ${STAY}`];
  if (format === 'knockout') return ['You are through', STAY];
  const isShared = table.results.some((result) => result !== own && result.place === own.place);
  if (own.place > 1)
    return [table.results.length > 2 ? `You came ${ordinal(own.place)}` : 'You lost this round', STAY];
  return [isShared ? 'You shared first place' : 'You won this round', STAY];
}

/**
 * Whether a match that began in `round` has been overtaken: the organiser has decided its table, or ended the
 * tournament. A table that has a match's id ended by being played, and the room is about to say so.
 * @type {(news: TournamentNews, round: number) => boolean}
 */
export function isCalledOff({ you, phase, round: newest }, round) {
  const table = you?.table;
  if (!table || newest !== round) return true;
  return !table.id && (table.finished || phase === 'finished');
}
