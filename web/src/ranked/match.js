/** @import { MatchRatings, Welcome } from '../../types/wire' */
/** @import { Reservation } from '../contest/reservation.js' */

import { ContestMatch } from '../contest/match.js';
import { requestSettled } from '../contest/settled.js';
import { signed } from '../format.js';
import { redirect } from '../navigation.js';
import { formatRating } from '../records/rating.js';
import { make } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { linkButton, load } from '../ui/page.js';
import { changeNote } from './wording.js';

/** It names no mode, so that a reload or Back after the match starts no new search. */
export const MATCH_ADDRESS = '?ranked';
const SEAT_GONE =
  'That match has gone on without you. If you left it, you can search again once it has ended.';

/**
 * Plays a ranked match, and shows under its results what it did to the player's rating.
 * @param {Reservation} reservation
 */
export function rankedMatch(reservation) {
  return new ContestMatch(reservation, {
    address: MATCH_ADDRESS,
    title: 'Ranked match',
    cost: 'It counts as a loss.',
    outcome({ id }, { player, rules }) {
      const mode = encodeURIComponent(rules.name);
      const again = linkButton('Find another match', `?ranked=${mode}`, 'primary');
      return [
        load(make('div', { id: 'rating-change', role: 'status' }), () => ratingChange(id, player)),
        make('div', 'row wrap', again, linkButton('Leaderboard', `?leaderboard&mode=${mode}`)),
      ];
    },
    exit: (failure) =>
      failure ? showFailure({ code: 'bad_token', message: SEAT_GONE }) : redirect(MATCH_ADDRESS),
  });
}

/** @type {(id: string, player: Welcome['player']) => Promise<HTMLElement[]>} */
async function ratingChange(id, player) {
  /** @type {MatchRatings} */
  const { changes } = await requestSettled(
    `matches/${encodeURIComponent(id)}/ratings`,
    ({ pending }) => !pending,
  );
  const change = changes.find((each) => each.player === player);
  if (!change) return [make('p', 'lead', 'This match was not rated, as no opponent came to it.')];
  const { before, after, provisional } = change;
  const figures = make(
    'p',
    'row wrap',
    make('span', 'caption', 'Your rating'),
    make('b', 'rating', formatRating(after, provisional)),
    make('b', `change ${after > before ? 'up' : after < before ? 'down' : ''}`, signed(after - before)),
  );
  return [figures, make('small', '', changeNote(change))];
}
