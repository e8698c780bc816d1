// Touches come through the DevTools protocol, which only Chromium has.

import assert from 'node:assert/strict';
import { paddleRestsAt, playAlone, pointAt, swingBy } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest('on a phone the newest finger drags the paddle, upright and sideways', async (rig) => {
  const { page, watcher } = await playAlone(rig, { device: PHONE });
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  const fits = () =>
    page.$eval('#court', (court) => {
      const { left, top, right, bottom, width } = court.getBoundingClientRect();
      return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && width > 360;
    });

  assert.ok(await fits());
  await touch('touchStart', { ...(await pointAt(page, 0.25)), y: 780 });
  await paddleRestsAt(page, watcher, 0.25);
  await touch('touchMove', { ...(await pointAt(page, 0.6)), y: 760 });
  await paddleRestsAt(page, watcher, 0.6);

  // The newest finger steers, and the one that was resting takes over when that lifts.
  const resting = { ...(await pointAt(page, 0.6)), y: 760, id: 0 };
  const second = { ...(await pointAt(page, 0.8)), id: 1 };
  await touch('touchStart', resting, second);
  await touch('touchMove', { ...resting, x: resting.x - 30 }, second);
  await paddleRestsAt(page, watcher, 0.8);
  await touch('touchEnd', second);
  await touch('touchMove', resting);
  await paddleRestsAt(page, watcher, 0.6);
  await touch('touchEnd');

  // Beside the court, the paddle moves as far as the finger does.
  await page.setViewportSize({ width: 844, height: 390 });
  await until(fits);
  await touch('touchStart', await pointAt(page, -0.1));
  await touch('touchMove', await pointAt(page, -0.4));
  await paddleRestsAt(page, watcher, 0.3);
});

browserTest(
  'a second finger, a flick and the button each swing, and leave the paddle to the first',
  async (rig) => {
    const { page, watcher } = await playAlone(rig, { device: PHONE, mode: 'swing' });
    const screen = await page.context().newCDPSession(page);
    // The stated time makes a flick quick on any machine.
    const touch = (type, touchPoints, timestamp) =>
      screen.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
    const first = { ...(await pointAt(page, 0.3)), id: 0 };
    await touch('touchStart', [first]);
    await paddleRestsAt(page, watcher, 0.3);

    const second = { ...(await pointAt(page, 0.8)), id: 1 };
    await swingBy(page, watcher, () => touch('touchStart', [first, second]));
    await touch('touchEnd', [second]);
    await swingBy(page, watcher, async () => {
      const seconds = Date.now() / 1000;
      await touch('touchMove', [{ ...first, y: first.y - 20 }], seconds);
      await touch('touchMove', [{ ...first, y: first.y - 70 }], seconds + 0.04);
    });
    await touch('touchEnd', []);
    await swingBy(page, watcher, () => page.locator('#smash').tap());
    await paddleRestsAt(page, watcher, 0.3);
    assert.equal(watcher.updates.filter(({ type }) => type === 'swing').length, 3);
  },
);
