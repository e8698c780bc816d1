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

/** Creates a tournament as a script would. `order` is the organiser's, and gives the tournament. */
export async function createTournament(server, settings) {
  async function post(path, body, key) {
    const headers = key && { authorization: `Bearer ${key}` };
    const answer = await fetch(`${server.url}api/tournaments${path}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    if (!answer.ok) throw new Error(await answer.text());
    return answer.json();
  }
  const { code, host_key } = await post('', settings);
  return { code, hostKey: host_key, order: (name, body) => post(`/${code}/${name}`, body, host_key) };
}

/**
 * A double tap whose second half lands on what the first has put in its place. Both are made at once, so they count
 * as close in time however slow the machine is.
 */
export async function tapTwice(first, second) {
  await first.evaluate((control) => {
    const tap = (detail) => new MouseEvent('click', { bubbles: true, cancelable: true, detail });
    const taps = [tap(1), tap(2)];
    window.secondTap = taps[1];
    control.dispatchEvent(taps[0]);
  });
  await second.evaluate((control) => control.dispatchEvent(window.secondTap));
}
