// The script time of a frame, in a real match with 12 balls: `tests/node_modules/.bin/tsx tests/bench/frame.mjs [--seconds N] [--shared]`.
// The page's thread has core 0 to itself, unless --shared. It exits with 1 if the elapsed time is 4 ms or more at p95.

import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { launchChromium } from '../browser/support/browsers.mjs';
import { pressReady } from '../browser/support/page.mjs';
import { Peer } from '../browser/support/peer.mjs';
import { Server } from '../browser/support/server.mjs';
import { until } from '../browser/support/until.mjs';

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '20' }, shared: { type: 'boolean' } },
});
const BALLS = 12;
const TARGET_MS = 4;

const isFrame = ({ name }) => name === 'FireAnimationFrame';
const isMessage = ({ name, args }) => name === 'FunctionCall' && /onmessage/.test(args.data?.functionName);

/** With no GPU, Chromium paints in software, and that would interrupt the script and be counted as its time. */
async function givePagesACore(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  for (const pid of [process.pid, ...processInfo.map(({ id }) => id)]) {
    execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', '1', String(pid)]);
  }
  for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
    execFileSync('taskset', ['--cpu-list', '--pid', '0', String(id)]);
  }
}

/** Plays with the mouse, and gives the trace of the page's frames and messages, in order. */
async function trace(server, browser) {
  const room = await server.createRoom({ mode: 'storm', seed: 1 });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.on('pageerror', (error) => {
    throw error;
  });
  await page.addInitScript(() => localStorage.setItem('brickpong.name', 'Ada'));
  await page.goto(`${server.url}?room=${room}`);
  const watcher = await new Peer(server, { room, spectate: true }).joined();
  await pressReady(page);
  const crowded = () => watcher.view.snapshot.balls.length === BALLS;
  await until(crowded);
  if (!flags.shared) await givePagesACore(browser);

  await browser.startTracing(page, { categories: ['devtools.timeline'] });
  for (let step = 0; step < Number(flags.seconds) * 4; step++) {
    await page.mouse.move(640 + 250 * Math.sin(step), 600);
    await page.waitForTimeout(250);
    if (!crowded()) throw new Error(`the match did not keep ${BALLS} balls in play`);
  }
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  watcher.close();
  if (!traceEvents.some(isFrame) || !traceEvents.some(isMessage)) {
    throw new Error('the trace lacks frames or messages');
  }
  return traceEvents
    .filter((span) => span.dur && (isFrame(span) || isMessage(span)))
    .sort((a, b) => a.ts - b.ts);
}

/** A frame's time is its callback's, plus that of the messages handled since the frame before. Gives the p95. */
function report(label, spans, microsecondsOf) {
  const times = [];
  let spent = 0;
  for (const span of spans) {
    spent += microsecondsOf(span) / 1000;
    if (!isFrame(span)) continue;
    times.push(spent);
    spent = 0;
  }
  times.sort((a, b) => a - b);
  const at = (percent) => times[Math.ceil((times.length * percent) / 100) - 1];
  console.log(label, [50, 95, 99].map((percent) => `p${percent} ${at(percent).toFixed(1)} ms`).join(', '));
  return at(95);
}

const server = await new Server().start();
const browser = await launchChromium();
try {
  const spans = await trace(server, browser);
  console.log(`Chromium ${browser.version()}: ${spans.filter(isFrame).length} frames with ${BALLS} balls`);
  const elapsed = report('elapsed:   ', spans, ({ dur }) => dur);
  report('on the CPU:', spans, ({ tdur, dur }) => tdur ?? dur);
  process.exitCode = elapsed < TARGET_MS ? 0 : 1;
} finally {
  await browser.close();
  await server.close();
}
