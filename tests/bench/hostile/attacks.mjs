// The worst that one address can do. It is run as a process of its own: `attacks.mjs URL SECONDS [ipv6]`.

import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Visitor, newKey } from './visitor.mjs';

const [url, seconds, ipv6] = process.argv.slice(2);
const pest = new Visitor(url, () => (ipv6 ? `2001:db8:0:${randomInt(256).toString(16)}::1` : '203.0.113.66'));
const pick = (list) => list[randomInt(list.length)];
const API = JSON.parse(readFileSync(new URL('../../../docs/schemas/openapi.json', import.meta.url)));

const SPEEDS = ['serve_speed_min', 'serve_speed_max', 'return_speed_min', 'return_speed_max', 'speed_cap'];
const RING = [
  '>'.repeat(28),
  ...Array.from({ length: 26 }, (_, row) => `>${(row % 2 ? '..' : '9.').repeat(13)}>`),
];
/** The `exits` of `tests/bench/modes`. */
const COSTLIEST = {
  team: true,
  targets: [{ type: 'survive', seconds: 20 }],
  arena: { cells: 32, cell_size: 30 },
  balls: { ...Object.fromEntries(SPEEDS.map((key) => [key, 900])), count_cap: 32, radius: 4, radius_cap: 4 },
  finale: { after_seconds: 1, brick_life: 99, extra_balls: 7 },
  bots: { fill: true },
  levels: Array.from({ length: 16 }, (_, index) => ({
    name: `l${index}`,
    map: [...RING, RING[0]],
    legend: { '>': { exit: `l${(index + 1) % 16}` } },
  })),
};
const SHORTEST = { timer: { seconds: 1, on_expire: 'end' } };

/** What its own doings have given it, to put in later requests. */
const known = { matches: ['0'], modes: ['arena'], players: ['0'], tournaments: ['BCDFGH'] };
const matches = new Set();
const remember = (list, item) => item && list.push(item) > 100 && list.shift();

/**
 * Runs this many copies of a deed again and again, until the signal. Refusals use its allowances up too, so a deed
 * that needs them rests for longer after one.
 */
function repeat(copies, signal, deed, restMs = 200) {
  const again = async () => {
    while (!signal.aborted) await deed().catch(() => sleep(restMs));
  };
  return Promise.all(Array.from({ length: copies }, again));
}

/** A socket with a new key, which leaves at the signal so that the next attack has the address's allowance. */
async function join(signal, fields, path) {
  const socket = await pest.join(fields && { key: newKey(), ...fields }, path);
  const leave = () => (socket.say({ type: 'leave' }), socket.close());
  if (signal.aborted) leave();
  signal.addEventListener('abort', leave);
  socket.ended.then(() => signal.removeEventListener('abort', leave));
  socket.on('welcome', ({ player }) => remember(known.players, player));
  socket.on('game_over', ({ id }) => (matches.add(id), remember(known.matches, id)));
  return socket;
}

async function share(mode) {
  const { json } = await pest.ask('POST', 'api/modes', mode, newKey());
  remember(known.modes, json.id);
  return json.id;
}

async function openRoom(mode) {
  const { status, json } = await pest.ask('POST', 'api/rooms', { mode, public: true });
  if (status !== 200) throw new Error(json.message);
  return json.code;
}

/** Plays one match after another in a room, each under a new key. It fails once the room has gone. */
async function playOn(signal, room) {
  for (let failures = 0; failures < 5 && !signal.aborted;) {
    const socket = await join(signal, { room });
    socket.on('welcome', () => ['sit', 'ready'].forEach((type) => socket.say({ type })));
    socket.on('room', ({ phase }) => phase === 'results' && socket.say({ type: 'ready' }));
    try {
      await socket.next('batch');
      await socket.next('game_over');
      socket.say({ type: 'leave' });
      await socket.ended;
      failures = 0;
    } catch {
      await sleep(500 * ++failures);
    }
  }
}

/** One of each message, with values that are mostly valid. */
const messages = () => [
  ...['ready', 'unready', 'sit', 'stand', 'start', 'resume', 'add_bot', 'join'].map((type) => ({ type })),
  ...['away', 'pause', 'lock', 'set_drop_in'].map((type) => {
    const flag = pick([true, false]);
    return { type, away: flag, paused: flag, locked: flag, allowed: flag };
  }),
  ...['remove_bot', 'kick', 'kick_person', 'make_host'].map((type) => ({
    type,
    seat: randomInt(4),
    id: randomInt(9),
  })),
  { type: 'input', seq: randomInt(1e9), target: randomInt(230_000), action: true },
  { type: 'ping', id: 1, padding: 'x'.repeat(4000) },
  { type: 'rename', name: newKey() },
  { type: 'react', reaction: 'wow' },
  { type: 'set_mode', mode: pick(known.modes) },
  { type: 'set_rotation', rotation: pick(['everyone', 'winner_stays']) },
];

const attacks = {
  /** As many stored matches and throw-away keys as can be, to push out other people's. */
  async history(signal) {
    const mode = await share(SHORTEST);
    await repeat(ipv6 ? 256 : 128, signal, async () => playOn(signal, await openRoom(mode)), 10_000);
  },

  /** Full tournaments whose tables are dropped and called again, and searches and attempts that nobody turns up for. */
  contests: (signal) =>
    Promise.all([
      repeat(2, signal, async () => {
        const { code, host_key } = (
          await pest.ask('POST', 'api/tournaments', { mode: 'duel', no_show_seconds: 600 })
        ).json;
        if (!host_key) throw new Error('refused');
        remember(known.tournaments, code);
        const order = (action, body) => pest.ask('POST', `api/tournaments/${code}/${action}`, body, host_key);
        const entrants = await Promise.all(
          Array.from({ length: 256 }, () => join(signal, { tournament: code })),
        );
        await sleep(2000);
        await order('start');
        for (let table = 1; table <= 400 && !signal.aborted; table++)
          await order('replay', { round: 1, table: 1 + (table % 128) });
        entrants.forEach((socket) => socket.close());
        await order('finish');
      }),
      repeat(16, signal, async () => {
        const socket = await join(
          signal,
          pick([{ ranked: true }, { ranked: true, mode: 'arena' }, { daily: true }]),
        );
        await socket.next('reserved').finally(() => socket.close());
      }),
    ]),

  /** The costliest mode, watched in JSON by more than the limit can carry, and the replays that it leaves. */
  async bytes(signal) {
    const mode = await share(COSTLIEST);
    let room;
    const watch = async () =>
      !room ? sleep(200) : (await join(signal, { room, spectate: true, format: 'json' })).next('never');
    await Promise.all([
      repeat(1, signal, async () => playOn(signal, (room = await openRoom(mode))), 1000),
      repeat(100, signal, watch, 3000),
      repeat(8, signal, () =>
        pest.ask('GET', `api/matches/${pick(known.matches)}/replay`).then(() => sleep(1500)),
      ),
    ]);
  },

  /** Every message at just under one socket's rate, empty fragments, pings, and sockets that come and go. */
  messages: (signal) =>
    Promise.all([
      repeat(
        400,
        signal,
        async () => {
          const socket = await join(signal, {});
          const sending = setInterval(() => messages().forEach(socket.say), 120);
          await socket.next('never').finally(() => clearInterval(sending));
        },
        5000,
      ),
      repeat(
        100,
        signal,
        async () => {
          const socket = await join(signal, pick([null, {}]), pick(['ws', 'subscribe']));
          const frame = (first) => Buffer.from([first, 0x80, 0, 0, 0, 0]);
          const flood = Buffer.concat([frame(0x01), ...Array(20_000).fill(frame(pick([0x00, 0x89])))]);
          const sending = setInterval(() => socket._socket.writableLength || socket._socket.write(flood), 10);
          await socket.next('never').finally(() => clearInterval(sending));
        },
        1000,
      ),
      repeat(1, signal, async () => (await join(signal, { room: 'BCDFGH' })).next('never')),
    ]),

  /** Every route that the API's description has, the console's too, and the page's files. */
  async routes(signal) {
    const files = (await pest.pageFiles()).map((file) => ['get', `/${file}`]);
    const described = Object.entries(API.paths);
    const routes = described.flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method, path]),
    );
    await repeat(300, signal, async () => {
      const [method, pattern] = pick(pick([routes, routes, files]));
      const ids = known[pattern.split('/')[2]] ?? known.tournaments;
      const path = `${pattern.slice(1).replace(/\{\w+\}/g, pick(ids))}?text=${newKey().repeat(8)}&simulate=true`;
      const mode = { ...COSTLIEST, description: newKey() };
      const body = pattern.startsWith('/api/modes') ? mode : { player: pick(known.players), text: newKey() };
      await pest.ask(method.toUpperCase(), path, method === 'post' ? body : undefined, newKey());
    });
  },
};

// They compete for the address's allowances, so each has a turn alone before all run together.
const turns = [...Object.keys(attacks).map((name) => [name]), Object.keys(attacks)];
for (const names of turns) {
  const signal = AbortSignal.timeout(Math.round((seconds * 1000) / turns.length));
  setMaxListeners(0, signal);
  for (const name of names) repeat(1, signal, () => attacks[name](signal));
  await sleep((seconds * 1000) / turns.length);
  process.send({
    attack: names.length > 1 ? 'all' : names[0],
    matches: matches.size,
    bytes: pest.bytes,
    refusals: pest.refusals,
  });
  pest.refusals = {};
}
await sleep(100);
process.exit();
