/** @import { Activity } from '../../types/client' */
/** @import { PlayerRatings } from '../../types/wire' */

import { requestJson } from '../api.js';
import { nameForm } from '../contest/name-form.js';
import { loadReservation } from '../contest/reservation.js';
import { playerKey, playerName } from '../identity.js';
import { navigate } from '../navigation.js';
import { profileOf } from '../records/own-profile.js';
import { ratingChart } from '../records/rating-chart.js';
import { make } from '../ui/dom.js';
import { panel } from '../ui/page.js';
import { leaderboard } from './leaderboard.js';
import { MATCH_ADDRESS, rankedMatch } from './match.js';
import { showRankedPage } from './page.js';
import { RankedSearch } from './search.js';

const LEADERS = 10;
const INTRODUCTION =
  'Meet people of about your strength. Your rating rises and falls with each match, and leaving one is a loss.';

/**
 * Goes back to this tab's ranked match, or searches in `mode`, or else shows the way in.
 * @param {string} mode May be empty.
 * @returns {Activity}
 */
export function openRanked(mode) {
  const reservation = loadReservation(MATCH_ADDRESS);
  if (reservation) return rankedMatch(reservation);
  if (mode && playerName() && playerKey()) return new RankedSearch(mode);
  if (mode) history.replaceState(null, '', `?ranked&mode=${encodeURIComponent(mode)}`);
  const own = profileOf(playerKey());
  return showRankedPage('ranked', 'Ranked play', async (chosen) => [
    await wayIn(chosen, (await own)?.player),
  ]);
}

/** @type {(mode: string, player?: string) => Promise<HTMLElement>} */
async function wayIn(mode, player) {
  /** @type {[HTMLElement, PlayerRatings | undefined]} */
  const [leaders, own] = await Promise.all([
    leaderboard(mode, LEADERS, player),
    player && requestJson(`players/${player}/ratings`),
  ]);
  const rating = own?.ratings.find((each) => each.mode === mode);
  const form = nameForm('Find a match', () => navigate(`?ranked=${encodeURIComponent(mode)}`));
  const left = make(
    'div',
    'column',
    make('div', 'card dark', make('p', '', INTRODUCTION), form),
    panel(
      'Your rating',
      rating ? ratingChart(rating) : make('p', 'none', `Your first ranked ${mode} match gives you one.`),
    ),
  );
  return make('div', 'columns', left, panel(`Best in ${mode}`, leaders));
}
