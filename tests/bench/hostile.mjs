// One address does its worst while other people play every kind of game. Then a party of 256 plays from one address.
// Usage: node tests/bench/hostile.mjs target/release/brickpong [--seconds 600] [--ipv6]

import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createHistogram } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Visitor, newKey } from './hostile/visitor.mjs';

const MIB = 1 << 20;
/** The default limit, and its burst. */
const TRAFFIC = { bytesASecond: 8 * MIB, burstSeconds: 10 };
/** Far below the defaults, so that ten minutes reach them. */
const DISK = { bytes: 64 * MIB, matches: 1000 };
/** No game takes longer, waiting for an opponent included. */
const GAME_MS = 300_000;

const options = { seconds: { type: 'string', default: '600' }, ipv6: { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const folder = mkdtempSync(join(tmpdir(), 'brickpong-hostile-'));
const flags = ['--listen=127.0.0.1:0', `--database=sqlite:${folder}/games.db`];
flags.push(`--max-database-bytes=${DISK.bytes}`, `--keep-matches=${DISK.matches}`);
const server = spawn('taskset', ['-c', '0', positionals[0], 'serve', ...flags], {
  stdio: ['ignore', 'pipe', 'ignore'],
});
process.on('exit', () => (server.kill('SIGKILL'), rmSync(folder, { recursive: true })));
const [url] = String(await once(server.stdout, 'data')).match(/http:\S+/);

let addresses = 0;
function stranger() {
  const address = `198.18.${++addresses >> 8}.${addresses & 255}`;
  return new Visitor(url, () => address);
}

const [gaps, played, faults] = [createHistogram(), [], []];

/** Plays one match, steering this often, and gives its result. */
async function match(visitor, fields, inputsASecond = 5) {
  const socket = await visitor.join({ key: newKey(), ...fields });
  let [seq, last] = [0, null];
  socket.on('welcome', () => socket.say({ type: 'ready' }));
  socket.on('room', () => (last = null));
  socket.on('batch', () => {
    if (last) gaps.record(Math.max(1, Math.round(performance.now() - last)));
    last = performance.now();
  });
  const steer = () => last && socket.say({ type: 'input', seq: ++seq, target: (seq * 997) % 50_000 });
  const steering = setInterval(steer, 1000 / inputsASecond);
  const result = await socket.next('game_over').finally(() => clearInterval(steering));
  socket.say({ type: 'leave' });
  return result;
}

/** Waits for a seat in a contest, and plays it. */
async function contest(visitor, fields, inputsASecond) {
  const key = newKey();
  const waiting = await visitor.join({ key, ...fields });
  const { room, token } = await waiting.next('reserved');
  return match(visitor, { key, room, token }, inputsASecond).finally(() => waiting.close());
}

let walkovers = 0;

/** Someone whose opponent did not turn up searches again. */
async function ranked(rival) {
  const result = await contest(rival, { ranked: true });
  if (result.ticks > 0) return result;
  walkovers++;
  return ranked(rival);
}

async function tournament(organiser, entrants, inputsASecond) {
  const { code, host_key } = (await organiser.ask('POST', 'api/tournaments', { mode: 'duel', rounds: 1 }))
    .json;
  const results = Promise.all(
    entrants.map((entrant) => contest(entrant, { tournament: code }, inputsASecond)),
  );
  results.catch(() => {});
  const state = async () => (await organiser.ask('GET', `api/tournaments/${code}`)).json;
  while ((await state()).standings.length < entrants.length) await sleep(500);
  await organiser.ask('POST', `api/tournaments/${code}/start`, undefined, host_key);
  while ((await state()).phase !== 'finished') await sleep(1000);
  return results;
}

async function ownBoard(author) {
  const mode = { timer: { seconds: 5, on_expire: 'end' }, description: newKey() };
  const { id } = (await author.ask('POST', 'api/modes', mode, newKey())).json;
  return match(author, { room: (await author.ask('POST', 'api/rooms', { mode: id })).json.code });
}

/** Each gives the results that its people saw. */
const games = {
  quick_play: async () => [await match(stranger(), { mode: 'duel' })],
  shared_mode: async () => [await ownBoard(stranger())],
  async private_room() {
    const room = (await stranger().ask('POST', 'api/rooms', { mode: 'duel' })).json.code;
    return Promise.all([stranger(), stranger()].map((friend) => match(friend, { room })));
  },
  ranked: () => Promise.all([stranger(), stranger()].map(ranked)),
  daily: async () => [await contest(stranger(), { daily: true })],
  tournament: () => tournament(stranger(), Array.from({ length: 4 }, stranger)),
};

/** Gives whether it was really played, and not won by a walkover. */
async function attempt(name, game) {
  const late = sleep(GAME_MS, null, { ref: false }).then(() => Promise.reject(new Error('it did not end')));
  try {
    const results = await Promise.race([game(), late]);
    played.push(...results.filter(({ ticks }) => ticks > 0).map(({ id }) => id));
    return results.every(({ ticks }) => ticks > 0);
  } catch (error) {
    faults.push(`${name}: ${error.message}`);
    await sleep(1000);
    return false;
  }
}

function usage() {
  const stat = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const sizes = readdirSync(folder).map(
    (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.size ?? 0,
  );
  const diskBytes = sizes.reduce((sum, size) => sum + size);
  return {
    at: performance.now() / 1000,
    cpu: (Number(stat[11]) + Number(stat[12])) / 100,
    memory: stat[21] * 4096,
    diskBytes,
  };
}

const show = (row) => console.log(JSON.stringify(row));
const mib = (bytes) => Number((bytes / MIB).toFixed(1));

await Promise.all(Array.from({ length: 30 }, () => attempt('before the attack', games.shared_mode)));

const attacker = fork(new URL('hostile/attacks.mjs', import.meta.url), [
  url,
  values.seconds,
  ...(values.ipv6 ? ['ipv6'] : []),
]);
process.on('exit', () => attacker.kill());
const [start, most] = [usage(), { memory: 0, diskBytes: 0 }];
const watching = setInterval(() => {
  const now = usage();
  for (const figure in most) most[figure] = Math.max(most[figure], now[figure]);
}, 500);
let before = { ...start, bytes: { http: 0, sockets: 0 } };
gaps.reset();
attacker.on('message', ({ attack, matches, bytes, refusals }) => {
  const now = { ...usage(), bytes };
  const rate = (carrier) => mib((bytes[carrier] - before.bytes[carrier]) / (now.at - before.at));
  const cores = Number(((now.cpu - before.cpu) / (now.at - before.at)).toFixed(2));
  show({
    attack,
    matches_so_far: matches,
    cores,
    socket_mib_s: rate('sockets'),
    http_mib_s: rate('http'),
    gap_p99_ms: gaps.percentile(99),
    disk_mib: mib(now.diskBytes),
    refusals,
  });
  before = now;
  gaps.reset();
});
const tallies = Object.entries(games).map(async ([name, game]) => {
  const tally = { played: 0, not_played: 0 };
  while (attacker.exitCode === null) tally[(await attempt(name, game)) ? 'played' : 'not_played']++;
  if (!tally.played) faults.push(`${name} was never played`);
  return [name, tally];
});
show({ ...Object.fromEntries(await Promise.all(tallies)), ranked_walkovers: walkovers });
clearInterval(watching);
if (attacker.exitCode) faults.push('the attacker failed');

let lost = 0;
for (const id of new Set(played))
  lost += (await stranger().ask('GET', `api/matches/${id}/replay`)).status !== 200;
const allowed = (values.ipv6 ? 2 : 1) * TRAFFIC.bytesASecond * (before.at - start.at + TRAFFIC.burstSeconds);
const sent = {
  socket_mib: mib(before.bytes.sockets),
  http_mib: mib(before.bytes.http),
  allowed_mib_each: mib(allowed),
};
show({
  matches_of_others: new Set(played).size,
  lost,
  ...sent,
  most_disk_mib: mib(most.diskBytes),
  most_memory_mib: mib(most.memory),
});
if (lost) faults.push(`${lost} of other people's matches were lost`);
if (Object.values(before.bytes).some((bytes) => bytes > allowed)) faults.push('the traffic passed its bound');
if (most.diskBytes > DISK.bytes) faults.push('the database passed its bound');

const party = stranger();
for (const file of await party.pageFiles())
  await Promise.all(Array.from({ length: 256 }, () => party.ask('GET', file)));
const hasPlayed = await attempt('the party', () => tournament(party, Array(256).fill(party), 60));
show({ party_has_played: hasPlayed, refusals: party.refusals });
if (!hasPlayed || Object.keys(party.refusals).length) faults.push('the party was hindered');

for (const fault of faults) console.error(fault);
process.exit(faults.length ? 1 : 0);
