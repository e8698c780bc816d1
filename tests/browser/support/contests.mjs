// Entrants with no browser, and what the server knows of a tournament.

import { Peer } from './peer.mjs';
import { until } from './until.mjs';

/** Joins a tournament or the ranked queue. `play` takes the newest seat that is reserved, and says ready. */
export async function contestant({ server, peer, keep }, join) {
  const news = keep(new Peer(server, join));
  await until(() => news.tournament || news.searching || news.reserved);
  let taken;
  return {
    async play() {
      const { room, token } = (taken = await until(() => news.reserved !== taken && news.reserved));
      const seat = await peer({ room, token });
      seat.send({ type: 'ready' });
      return seat;
    },
  };
}

export const tournamentOf = async ({ url }, code) => (await fetch(`${url}api/tournaments/${code}`)).json();

/** The rows of a ranking, as name and value. */
export const rankingIn = (page, selector) =>
  page.$$eval(`${selector} .ranking > li`, (rows) =>
    rows.map((row) => ['.name', '.value'].map((part) => row.querySelector(part)?.textContent)),
  );
