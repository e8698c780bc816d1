// What it costs a browser to open a long, busy replay: `tests/node_modules/.bin/tsx tests/bench/replay.mjs [--mebibytes N] [--file FILE]`.
// It plays the mode `busy` for half a minute and repeats that match's batches until they unpack to N MiB. With --file it
// keeps that replay there, or opens the one that is there already. It needs Linux.

import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Reader } from '../../web/src/net/binary.js';
import { launchChromium } from '../browser/support/browsers.mjs';
import { sees } from '../browser/support/page.mjs';
import { Peer } from '../browser/support/peer.mjs';
import { Proxy } from '../browser/support/proxy.mjs';
import { Server } from '../browser/support/server.mjs';
import { until } from '../browser/support/until.mjs';

const { values: flags } = parseArgs({
  options: { mebibytes: { type: 'string', default: '100' }, file: { type: 'string' } },
});
/** The magic and the version. */
const PREFIX_BYTES = 5;
const SEEKS = 10;

const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(0)} MiB`;

async function playBusyMatch(server) {
  const player = await new Peer(server, {
    room: await server.createRoom({ mode: 'busy', bots: true, seed: 1 }),
  }).joined();
  player.send({ type: 'ready' });
  const { id } = await until(() => player.game_over);
  player.close();
  return Buffer.from(await (await fetch(`${server.url}api/matches/${id}/replay`)).arrayBuffer());
}

/** A batch begins with a number: its tick times four, plus two flags. Its updates' ticks are relative to that. */
function delayed(frame, ticks) {
  const head = [];
  let number = new Reader(frame).unsigned() + ticks * 4;
  for (; number >= 128; number >>= 7) head.push((number & 127) | 128);
  return Buffer.concat([
    Uint8Array.of(...head, number),
    frame.subarray(frame.findIndex((byte) => byte < 128) + 1),
  ]);
}

function lengthened(file, bytes) {
  const parts = [];
  for (
    let rest = gunzipSync(file.subarray(PREFIX_BYTES));
    rest.length;
    rest = rest.subarray(4 + parts.at(-1).length)
  ) {
    parts.push(rest.subarray(4, 4 + rest.readUInt32LE()));
  }
  const [header, journal, frames] = [JSON.parse(parts[0]), parts[1], parts.slice(2)];
  const period = header.result.ticks + 1;
  const repeats = Math.ceil(bytes / Buffer.concat(frames).length);
  header.result.ticks = period * repeats;
  const all = [Buffer.from(JSON.stringify(header)), journal];
  for (let repeat = 0; repeat < repeats; repeat++)
    all.push(...frames.map((frame) => delayed(frame, repeat * period)));
  const framed = all.flatMap((part) => [new Uint8Array(Uint32Array.of(part.length).buffer), part]);
  return Buffer.concat([file.subarray(0, PREFIX_BYTES), gzipSync(Buffer.concat(framed), { level: 1 })]);
}

/** The most memory that any of the browser's page processes has had, and that of its main process, which holds blobs. */
async function peakMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = ({ id }) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1] * 1024;
  const most = (kind) => mebibytes(Math.max(...processInfo.filter(({ type }) => type === kind).map(peakOf)));
  return `page ${most('renderer')}, browser ${most('browser')}`;
}

const server = await new Server().start();
const browser = await launchChromium();
const fileServer = createServer();
await once(fileServer.listen(0, '127.0.0.1'), 'listening');
const proxy = await new Proxy().start(server, (path) =>
  path.endsWith('/replay') ? `http://127.0.0.1:${fileServer.address().port}/` : server.url,
);
try {
  const file = existsSync(flags.file ?? '')
    ? readFileSync(flags.file)
    : lengthened(await playBusyMatch(server), flags.mebibytes * 2 ** 20);
  if (flags.file) writeFileSync(flags.file, file);
  console.log(
    `file: ${mebibytes(file.length)}, and ${mebibytes(file.readUInt32LE(file.length - 4))} unpacked`,
  );
  const page = await browser.newPage({ viewport: { width: 900, height: 520 } });
  page.setDefaultTimeout(180_000);
  await page.goto(proxy.url);
  console.log(`peak memory on the front page: ${await peakMemory(browser)}`);

  fileServer.on('request', (_, response) => response.end(file));
  const started = performance.now();
  await page.goto(`${proxy.url}?replay=0`);
  await sees(page, '#match');
  console.log(`opened in ${((performance.now() - started) / 1000).toFixed(1)} s: ${await peakMemory(browser)}`);
  const length = Number(await page.locator('#seek').getAttribute('max'));
  for (let seek = 1; seek <= SEEKS; seek++) {
    await page.locator('#seek').fill(String(Math.floor((length * seek) / SEEKS)));
  }
  await sees(page, '#ending');
  console.log(`peak memory after ${SEEKS} seeks and playing to the end: ${await peakMemory(browser)}`);
  await page.locator('#seek').fill('0');
  await page.locator('#ending').waitFor({ state: 'detached' });
  const sought = performance.now();
  await page.locator('#seek').press('End');
  await sees(page, '#ending');
  console.log(`the longest seek took ${((performance.now() - sought) / 1000).toFixed(1)} s`);
} finally {
  await browser.close();
  proxy.close();
  fileServer.close();
  await server.close();
}
