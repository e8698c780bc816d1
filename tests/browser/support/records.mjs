// Players with keys, and finished matches for the records to show.

import { until } from './until.mjs';

export const KEYS = ['a1', 'b2', 'c3'].map((digits) => digits.repeat(16));

/** A script that gives a new browser profile this key. It does so once, so the page may change it. */
export const holding = (key) =>
  `if (location.host && !localStorage.seeded) Object.assign(localStorage, { seeded: 1, 'brickpong.key': '${key}' })`;

/**
 * Plays a match, of the mode `short` by default, with bots in the free seats, and gives its `game_over` once it is stored. One
 * second in, each person with `leaves` leaves, and each with `renames` takes that name.
 */
export async function playMatch({ server, peer }, { people, ...settings }) {
  const room = await server.createRoom({ mode: 'short', public: true, bots: true, ...settings });
  const peers = [];
  for (const { name, key } of people) peers.push(await peer({ room, name, key }));
  for (const each of peers) each.send({ type: 'ready' });
  const [first] = peers;
  await until(() => first.view.snapshot.meters.elapsed > first.welcome.physics_hz);
  people.forEach(({ leaves, renames }, index) => {
    if (renames) peers[index].send({ type: 'rename', name: renames });
    if (leaves) peers[index].send({ type: 'leave' });
  });
  const result = await until(() => first.game_over);
  await until(async () => (await fetch(`${server.url}api/matches/${result.id}`)).ok);
  return result;
}
