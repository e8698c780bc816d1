// Whether what a player sees is what counts, over a link that delays and drops packets.
//
//   tests/node_modules/.bin/tsx tests/bench/netcode.mjs [--client chromium|page|node] [--rooms 4] [--mode arena]
//       [--seconds 60] [--round-trip 80] [--jitter 5] [COLUMN...]
//
// A column is `datagrams` or `websocket`, the percent lost each way, and perhaps a fault: `datagrams:5:bursts`. The faults
// are `bursts`, `blocked` (no UDP at all) and `cut` (no UDP in the second half). It exits with 1 if a target is missed.
//
// It needs Linux, Chromium, Python, iproute2, `npm ci` in tests/ and web/, and either root or user namespaces. Set
// BRICKPONG_BIN to a release build. The server and the players each get a network namespace, joined by a link that
// delays and drops IP packets, so the kernel's TCP and Chromium's QUIC recover as they would on a real network.
//
// The client `chromium` runs every player's network code in one tab and draws nothing. `page` runs the whole page in a
// tab for each player; without a GPU, give it `--rooms 1 --mode duel`. `node` has no datagrams. Half of the players
// steer by keys and half by pointer. They take balls anywhere from the paddle's centre to past its ends, and swing at
// every other one.
//
// The correction is the distance from the drawn paddle to the server's, on every frame. Compact batches hide some of a
// pointer's steps, so its correction is about 0.5 even on a perfect link, and lateness is judged on each batch's newest
// input. A stall of the machine counts as a slow link. If the last row shows over 0.1% of those, close other programs
// or give fewer rooms.

import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Server } from '../browser/support/server.mjs';
import { until } from '../browser/support/until.mjs';
import { CLIENTS } from './netcode/clients.mjs';
import { SERVER_ADDRESS, leaveTheNetwork, startLink } from './netcode/link.mjs';

const COLUMNS = [
  ...['datagrams:0', 'datagrams:2', 'datagrams:5', 'datagrams:2:bursts', 'datagrams:5:bursts'],
  ...['websocket:0', 'websocket:2', 'websocket:5', 'websocket:2:bursts', 'websocket:5:bursts'],
];
const BURST_MS = 50;
const ROWS = {
  keys: 'correction with keys, p99, units',
  pointer: 'correction with a pointer, p99, units',
  late: 'inputs applied late, %',
  ahead: 'ahead of the newest batch, median, ms',
  missed: 'saves scored as misses, %',
};
/** What each row must stay under, at the default round trip and jitter. */
const TARGETS = {
  'datagrams:2': { keys: 2, pointer: 2, late: 0.2, ahead: 141, missed: 0.1 },
  'datagrams:5': { keys: 5, pointer: 5, late: 0.5, ahead: 146, missed: 0.3 },
};

const defaults = { client: 'chromium', rooms: '4', mode: 'arena', seconds: '60', 'round-trip': '80', jitter: '5' };
const { values: flags, positionals } = parseArgs({
  options: Object.fromEntries(Object.entries(defaults).map(([name, text]) => [name, { type: 'string', default: text }])),
  allowPositionals: true,
});

const percentile = (numbers, share) => Float64Array.from(numbers).sort()[Math.ceil(numbers.length * share) - 1];
const percent = (part, whole) => Number(((100 * part) / whole).toFixed(2));

function parseColumn(name) {
  const [, carrier, loss, fault] = name.match(/^(datagrams|websocket):([\d.]+)(?::(bursts|blocked|cut))?$/) ?? [];
  if (!carrier) throw new Error(`${name} is not a column. One is datagrams:5:bursts.`);
  if (carrier === 'datagrams' && flags.client === 'node') throw new Error('Node has no datagrams.');
  return { name, carrier, loss: loss / 100, fault };
}

/** The players miss on purpose, so a run is given the lives to go deep enough for its upgrades to combine. */
async function roomSettings(server) {
  if (flags.mode !== 'run') return { mode: flags.mode };
  const { source } = await (await fetch(`${server.url}api/modes/run`)).json();
  const lasting = source.replace(/^(\[lives\]\ncount = ).*/m, '$1 999');
  if (lasting === source) throw new Error('The lives were not found in the text of run.');
  return { source: lasting };
}

/** Gives each player's report. */
async function play({ carrier, loss, fault }) {
  const opened = [];
  const keep = (thing) => (opened.unshift(thing), thing);
  try {
    const link = keep(await startLink({ blocks_udp: fault === 'blocked' }));
    const serverFlags = carrier === 'websocket' ? ['--no-datagrams'] : [];
    const server = keep(new Server({ under: link.enter, host: SERVER_ADDRESS, countdown: '3s', flags: serverFlags }));
    await server.start();
    const modes = await (await fetch(`${server.url}api/modes`)).json();
    const seats = modes.find(({ name }) => name === flags.mode)?.seats ?? 4;
    const [rooms, settings] = [[], await roomSettings(server)];
    while (rooms.length < flags.rooms) rooms.push(await server.createRoom(settings));
    const client = keep(await CLIENTS[flags.client](server));
    const everyoneIsIn = (phase) =>
      until(async () => {
        const states = await client.ask(({ failure, room }) => ({ failure, phase: room?.phase }));
        const { failure } = states.find((state) => state.failure) ?? {};
        if (failure) throw new Error(`a player was turned away: ${failure.message}`);
        return states.every((state) => state.phase === phase);
      });

    link.change({ delay_ms: flags['round-trip'] / 2, jitter_ms: Number(flags.jitter) });
    for (const [index, room] of rooms.entries()) {
      for (let seat = 0; seat < seats; seat++) {
        await client.join(room, (index + seat) % 2 === 0);
        // Chromium opens one WebSocket to a host at a time. So each gets the time for that, and loss begins afterwards.
        await sleep(2 * flags['round-trip']);
      }
    }
    await everyoneIsIn('lobby');
    link.change({ loss, burst_ms: fault === 'bursts' ? BURST_MS : 0 });
    await client.ask((player) => player.send({ type: 'ready' }));
    await everyoneIsIn('playing');
    await sleep(flags.seconds * 500);
    if (fault === 'cut') link.change({ blocks_udp: true });
    await sleep(flags.seconds * 500);
    return await client.ask((player) => player.report());
  } finally {
    for (const thing of opened) await thing.close();
  }
}

function figuresOf(players) {
  const all = (field, among = players) => among.flatMap((player) => player[field]);
  const total = (field) => all(field).reduce((sum, count) => sum + count);
  const correction = (pointer) => percentile(all('errors', players.filter((each) => each.pointer === pointer)), 0.99);
  const isMiss = (surface) => surface != null && surface !== 'paddle';
  const saves = all('bounces').filter(({ surface }) => surface === 'paddle');
  const missed = saves.filter(({ scored }) => isMiss(scored)).length;
  const frames = all('leads').length;
  return {
    [ROWS.keys]: correction(false),
    [ROWS.pointer]: correction(true),
    [ROWS.late]: percent(total('lateInputs'), total('inputs')),
    [ROWS.ahead]: percentile(all('leads'), 0.5),
    [ROWS.missed]: percent(missed, saves.length),
    'saves scored as misses': missed,
    'saves drawn': saves.length,
    'saves drawn at an edge': saves.filter(({ edge }) => edge).length,
    'saves that never came to the wall': saves.filter(({ scored }) => scored == null).length,
    'misses scored as saves': all('bounces').filter(({ surface, scored }) => isMiss(surface) && scored === 'paddle').length,
    'smashes drawn': all('smashes').length,
    'smashes that the server did not make': all('smashes').filter((made) => !made).length,
    'frames on datagrams, %': percent(total('framesOnDatagrams'), frames),
    'longest wait for a batch, ms': Math.round(Math.max(...all('longestWaitMs'))),
    'connections lost': total('joins') - players.length,
    'frames that this machine was slow for, %': percent(total('slowFrames'), frames),
  };
}

if (!Object.hasOwn(CLIENTS, flags.client)) throw new Error(`${flags.client} is not chromium, page or node.`);
const columns = (positionals.length ? positionals : COLUMNS).map(parseColumn);
const hasTargets = ['round-trip', 'jitter'].every((flag) => flags[flag] === defaults[flag]);
leaveTheNetwork();

const table = {};
for (const column of columns) {
  console.error(`playing ${column.name} for ${flags.seconds} s`);
  const figures = figuresOf(await play(column));
  for (const [row, figure] of Object.entries(figures)) (table[row] ??= {})[column.name] = figure;
  for (const [row, target] of Object.entries((hasTargets && TARGETS[column.name]) || {})) {
    if (figures[ROWS[row]] < target) continue;
    console.error(`missed: ${ROWS[row]} is ${figures[ROWS[row]]}, and not under ${target}`);
    process.exitCode = 1;
  }
}
console.table(table);
