/** @import { Leaderboard } from '../../types/wire' */

import { requestJson } from '../api.js';
import { nameText, ranking } from '../contest/ranking.js';
import { counted } from '../format.js';
import { storedKey } from '../identity.js';
import { distinctNames } from '../names.js';
import { playerLink } from '../records/links.js';
import { profileOf } from '../records/own-profile.js';
import { formatRating } from '../records/rating.js';
import { make } from '../ui/dom.js';
import { showRankedPage } from './page.js';

const ROWS = 100;

export function openLeaderboard() {
  const own = profileOf(storedKey());
  return showRankedPage('leaderboard', 'Leaderboard', async (mode) => [
    await leaderboard(mode, ROWS, (await own)?.player),
    make('small', '', 'A question mark shows a provisional rating. It gets a place after 10 matches.'),
  ]);
}

/**
 * The best-rated players of a mode.
 * @type {(mode: string, rows: number, ownPlayer?: string) => Promise<HTMLElement>}
 */
export async function leaderboard(mode, rows, ownPlayer) {
  /** @type {Leaderboard} */
  const { players } = await requestJson(`leaderboard?mode=${encodeURIComponent(mode)}&limit=${rows}`);
  const names = distinctNames(players.map(({ name }) => name));
  return ranking(
    players.map(({ rank, player, rating, provisional, matches }, index) => ({
      rank,
      who: playerLink(player, nameText(names[index])),
      note: counted(matches, 'match', 'matches'),
      value: formatRating(rating, provisional),
      own: player === ownPlayer,
    })),
    'Nobody has a rating yet. Play a ranked match, and yours is the first.',
  );
}
