// Whether what a player sees is what counts, over a slow link:
//   tests/node_modules/.bin/tsx tests/bench/netcode.mjs [--seconds 60] [--rooms 4] [--round-trips 0,100,200] [--jitter 20] [--mode arena]
// It exits with 1 if a target is missed at a round trip of 100 ms or less.

import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Server } from '../browser/support/server.mjs';
import { until } from '../browser/support/until.mjs';
import { startDelayingProxy } from './netcode/delay.mjs';
import { Player } from './netcode/player.mjs';

const FRAME_MS = 1000 / 60;
const TARGETS = { roundTripMs: 100, correction: 2, falseSavePercent: 1 };

const defaults = { seconds: '60', rooms: '4', 'round-trips': '0,100,200', jitter: '20', mode: 'arena' };
const { values } = parseArgs({
  options: Object.fromEntries(Object.entries(defaults).map(([name, text]) => [name, { type: 'string', default: text }])),
});

const percentile = (numbers, share) => Float64Array.from(numbers).sort()[Math.ceil(numbers.length * share) - 1];
const rounded = (number) => Number(number?.toFixed(2));

async function play(server, roundTripMs) {
  const proxy = await startDelayingProxy(new URL(server.url).port, roundTripMs, Number(values.jitter));
  const url = `ws://127.0.0.1:${proxy.address().port}/ws`;
  const modes = await (await fetch(`${server.url}api/modes`)).json();
  const seats = modes.find(({ name }) => name === values.mode)?.seats ?? 4;
  const players = [];
  const frames = setInterval(() => players.forEach((player) => player.frame()), FRAME_MS);
  try {
    for (let index = 0; index < Number(values.rooms); index++) {
      const room = await server.createRoom({ mode: values.mode });
      for (let seat = 0; seat < seats; seat++) players.push(new Player(url, room, (index + seat) % 2 === 0));
    }
    await until(() => players.every(({ session }) => session.room));
    for (const { session } of players) session.send({ type: 'ready' });
    await until(() => players.every(({ session }) => session.room.phase === 'playing'));
    await sleep(Number(values.seconds) * 1000);
    const lost = players.find(({ session }) => session.status !== 'joined');
    if (lost) throw new Error(`a player lost the connection: ${lost.session.failure?.message}`);
    return players;
  } finally {
    clearInterval(frames);
    for (const { session } of players) session.leave();
    proxy.close();
  }
}

async function measure(server, roundTripMs) {
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const players = await play(server, roundTripMs);
  stalls.disable();

  const all = (pick) => players.flatMap(pick);
  const total = (pick) => all(pick).reduce((sum, count) => sum + count);
  const verdicts = all((player) => player.verdicts());
  const saves = verdicts.filter(({ surface }) => surface === 'paddle');
  const isMiss = (surface) => surface != null && surface !== 'paddle';
  const falseSaves = saves.filter(({ scored }) => isMiss(scored)).length;
  const smashes = all((player) => player.smashVerdicts());
  const errors = all((player) => player.errors);
  const correction = percentile(errors, 0.99);
  const falseSavePercent = (100 * falseSaves) / saves.length;
  const holds = correction < TARGETS.correction && falseSavePercent < TARGETS.falseSavePercent;
  if (roundTripMs <= TARGETS.roundTripMs && !holds) process.exitCode = 1;
  return {
    'ahead of the newest batch, median, ms': Math.round(percentile(all((player) => player.leads), 0.5)),
    'own paddle correction, p99, units': rounded(correction),
    'own paddle correction, p99.9, units': rounded(percentile(errors, 0.999)),
    'inputs applied late, %': rounded((100 * total((player) => player.lateInputs)) / total((player) => player.inputs)),
    'saves drawn': saves.length,
    'of which at an edge': saves.filter(({ edge }) => edge).length,
    'of which scored as misses': falseSaves,
    'of which scored as misses, %': rounded(falseSavePercent),
    'of which never came to the wall': saves.filter(({ scored }) => scored == null).length,
    'misses drawn and scored as saves': verdicts.filter((each) => isMiss(each.surface) && each.scored === 'paddle').length,
    'smashes drawn': smashes.length,
    'of which the server did not make': smashes.filter((made) => !made).length,
    'longest stall of this process, ms': Math.round(stalls.max / 1e6),
  };
}

const server = new Server();
try {
  await server.start();
  const table = {};
  for (const roundTripMs of values['round-trips'].split(',').map(Number)) {
    console.error(`playing for ${values.seconds} s at a round trip of ${roundTripMs} ms`);
    for (const [name, figure] of Object.entries(await measure(server, roundTripMs))) {
      (table[name] ??= {})[`${roundTripMs} ms`] = figure;
    }
  }
  console.table(table);
} finally {
  await server.close();
}
