// How long each screen takes to show its content on a first visit: a phone on 4G, with an empty cache and a processor
// four times slower than this one. `timing` runs it as `paint.mjs URL NAMES`, and reads the milliseconds as JSON.

import { launchChromium } from '../browser/support/browsers.mjs';

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** 9 Mbit/s down, 1.5 up, and a round trip of 60 ms. */
const NETWORK = { offline: false, latency: 60, downloadThroughput: 9e6 / 8, uploadThroughput: 1.5e6 / 8 };
const VISITS = 2;

const [url, names] = process.argv.slice(2);
const { room, match, mode, tournament, player } = JSON.parse(names);
/** Each screen's address, and what is there only once it has its content. */
const SCREENS = {
  'front page': ['', '#play'],
  'quick play': ['?play=duel', '#match'],
  lobby: [`?room=${room}`, '#lobby'],
  'big screen': [`?watch=${room}`, '.qr'],
  campaign: ['campaign', '#star-count'],
  run: ['?run', 'button.primary'],
  history: ['?history', '.lines > li'],
  profile: [`?player=${player}`, '.lines > li'],
  replay: [`?replay=${match}`, '#match'],
  ladder: ['?leaderboard', '.ranking > li'],
  'daily board': ['?daily', '.ranking > li'],
  tournament: [`?tournament=${tournament}&screen`, '.ranking > li'],
  'shared mode': [`?mode=${mode}`, 'canvas'],
  editor: [`?edit=${mode}`, 'canvas'],
  console: ['admin', '#sign-in'],
};

async function visit(browser, address, selector) {
  const context = await browser.newContext(PHONE);
  await context.addInitScript((wanted) => {
    localStorage.setItem('brickpong.name', 'Ada');
    window.painted = new Promise((resolve) => {
      const look = () => (document.querySelector(wanted) ? resolve(performance.now()) : requestAnimationFrame(look));
      look();
    });
  }, selector);
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', NETWORK);
  await session.send('Emulation.setCPUThrottlingRate', { rate: 4 });
  await page.goto(`${url}/${address}`, { waitUntil: 'commit' });
  await page.locator(selector).first().waitFor({ state: 'attached', timeout: 20_000 });
  const ms = await page.evaluate(() => window.painted);
  await context.close();
  return ms;
}

const browser = await launchChromium();
const times = {};
try {
  for (const [name, [address, selector]] of Object.entries(SCREENS)) {
    const own = (times[`screen: ${name}`] = []);
    while (own.length < VISITS) own.push(await visit(browser, address, selector));
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(times));
