// The script time of a frame, in a real match with 12 balls: `node tests/bench/frame.mjs [FRAMES]`.
// It exits with 1 if the 95th percentile is 4 ms or more.

import { launchChromium } from '../browser/support/chromium.mjs';
import { pressReady } from '../browser/support/page.mjs';
import { Peer } from '../browser/support/peer.mjs';
import { Server } from '../browser/support/server.mjs';
import { until } from '../browser/support/until.mjs';

const FRAMES = Number(process.argv[2] ?? 1200);
const BALLS = 12;
const TARGET_MS = 4;

/** Runs in the page. A frame's time is its callback's, plus that of the messages handled since the frame before. */
function timeFrames() {
  window.frameTimes = [];
  let spent = 0;
  const timed = (run) => (argument) => {
    const start = performance.now();
    run(argument);
    spent += performance.now() - start;
  };
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) =>
    request((time) => {
      timed(draw)(time);
      window.frameTimes.push(spent);
      spent = 0;
    });
  const { set } = Object.getOwnPropertyDescriptor(WebSocket.prototype, 'onmessage');
  Object.defineProperty(WebSocket.prototype, 'onmessage', {
    set(handle) {
      set.call(this, handle && timed(handle));
    },
  });
}

async function measure(server, browser) {
  const room = await server.createRoom({ mode: 'storm', seed: 1 });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.on('pageerror', (error) => {
    throw error;
  });
  await page.addInitScript(timeFrames);
  await page.addInitScript(() => localStorage.setItem('brickpong.name', 'Ada'));
  await page.goto(`${server.url}?room=${room}`);
  const watcher = await new Peer(server, { room, spectate: true }).joined();
  await pressReady(page);
  const crowded = () => watcher.view.snapshot.balls.length === BALLS;
  await until(crowded);

  const firstUpdate = watcher.updates.length;
  const times = [];
  for (let step = 0; times.length < FRAMES; step++) {
    if (step > FRAMES) throw new Error(`the match did not keep ${BALLS} balls in play`);
    await page.evaluate(() => (window.frameTimes = []));
    const crowdedBefore = crowded();
    await page.mouse.move(640 + 250 * Math.sin(step), 600);
    await page.waitForTimeout(400);
    if (crowdedBefore && crowded()) times.push(...(await page.evaluate(() => window.frameTimes)));
  }
  watcher.close();
  const effects = watcher.updates
    .slice(firstUpdate)
    .filter(({ type }) => /^(hit|bounce|score|power_up)$/.test(type));
  return { times: times.sort((a, b) => a - b), effects: effects.length };
}

const server = await new Server().start();
const browser = await launchChromium();
try {
  const { times, effects } = await measure(server, browser);
  const at = (share) => times[Math.ceil(times.length * share) - 1];
  console.log(
    `Chromium ${browser.version()}: ${times.length} frames with ${BALLS} balls, ${effects} events with effects`,
  );
  console.log([50, 95, 99].map((percent) => `p${percent} ${at(percent / 100).toFixed(1)} ms`).join(', '));
  process.exitCode = at(0.95) < TARGET_MS ? 0 : 1;
} finally {
  await browser.close();
  await server.close();
}
