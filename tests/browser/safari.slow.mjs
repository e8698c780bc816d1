// What the page does about Safari's ways, each of which is imitated here.

import assert from 'node:assert/strict';
import { button, playAlone, pressAndConfirm, sees } from './support/page.mjs';
import { KEYS, playMatch } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const keyIn = (page) => page.evaluate(() => localStorage.getItem('brickpong.key'));
const cookieOf = async (page) => (await page.context().cookies())[0];

async function returnAfterAWeek(page, url) {
  await page.evaluate(() => localStorage.clear());
  await page.goto(url);
}

browserTest('a stored key outlives the storage, until its player is forgotten', async (rig) => {
  await playMatch(rig, { people: [{ name: 'Ada', key: KEYS[0] }] });
  const { url } = await rig.proxy();
  const page = await rig.open(url);
  await sees(page, '#home');
  // This is all that a page with no cookie had stored.
  await page.evaluate((key) => (localStorage.clear(), localStorage.setItem('brickpong.key', key)), KEYS[0]);
  await page.reload();
  const { value, httpOnly, sameSite, path } = await until(() => cookieOf(page));
  assert.deepEqual([value, httpOnly, sameSite, path], [KEYS[0], true, 'Strict', '/games/pong/api/key']);

  await returnAfterAWeek(page, `${url}?play=endless`);
  await sees(page, '#scores .own', 'Ada');
  assert.equal(await keyIn(page), KEYS[0]);

  await page.goto(`${url}?me`);
  await pressAndConfirm(page, 'Forget me', 'Yes, forget me');
  await until(async () => !(await cookieOf(page)));
  await returnAfterAWeek(page, url);
  await sees(page, '#home');
  assert.equal(await keyIn(page), null);
});

browserTest('a key that is made while the cookie cannot be read does not replace it', async (rig) => {
  const page = await rig.open('?play=endless', { expectedError: /status of 503/ });
  const { value: key } = await until(() => cookieOf(page));
  await page.route('**/key/cookie', (route) => route.fulfill({ status: 503 }), { times: 1 });
  await returnAfterAWeek(page, `${rig.server.url}?play=endless`);
  await sees(page, '#match');
  assert.notEqual(await keyIn(page), key);
  await page.goto(rig.server.url);
  await until(async () => (await keyIn(page)) === key);
});

/** A wake lock that is granted only just after a tap. */
function strictWakeLock() {
  window.locks = [];
  async function request() {
    if (!['pointerup', 'click', 'keydown'].includes(window.event?.type))
      throw new DOMException('', 'NotAllowedError');
    const lock = { released: false, release: () => (lock.released = true) };
    window.locks.push(lock);
    return lock;
  }
  Object.defineProperty(navigator, 'wakeLock', { value: { request } });
}

browserTest('a wake lock that is refused or lost is asked for again at the next tap', async (rig) => {
  const room = await rig.server.createRoom({ mode: 'endless' });
  const page = await rig.open(`?watch=${room}`, { script: strictWakeLock });
  const held = () => page.evaluate(() => window.locks.filter(({ released }) => !released).length);
  await sees(page, '#lobby');
  for (let round = 0; round < 2; round++) {
    assert.equal(await held(), 0);
    await page.locator('#lobby-mode').click();
    assert.equal(await held(), 1);
    await page.evaluate(() => window.locks.forEach((lock) => lock.release()));
  }
  await page.getByRole('link', { name: 'Leave' }).click();
  await sees(page, '#home');
  assert.equal(await held(), 0);
});

browserTest(
  'a touch at the edge of a match is cancelled, so it cannot be Back, and buttons still work',
  async (rig) => {
    const { page } = await playAlone(rig, { device: PHONE });
    await page.evaluate(() => {
      window.cancelled = [];
      addEventListener('touchstart', (touch) => window.cancelled.push(touch.defaultPrevented));
    });
    for (const x of [1, PHONE.viewport.width - 2]) await page.touchscreen.tap(x, 700);
    await button(page, 'Mute').tap();
    await sees(page, '#mute[aria-pressed=true]');
    assert.deepEqual(await page.evaluate(() => window.cancelled), [true, true, false]);
  },
);
