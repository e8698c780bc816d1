import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { button, link, playAlone, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

async function hostOnBigScreen(page) {
  await button(page, 'Create a room').click();
  await page.getByRole('radio', { name: 'Big screen, for everyone' }).check();
  await button(page, 'Create').click();
  await sees(page, '#sidebar .code');
  return page.locator('#sidebar .code').textContent();
}

browserTest('the ✕ pauses a lone match, and asks before it gives up the seat', async (rig) => {
  const { page, watcher } = await playAlone(rig);
  await assertAccessible(page, 'a match');
  await link(page, 'Leave').click();
  await sees(page, '#question', 'your seat in this match');
  await until(() => watcher.room.phase === 'paused');
  await button(page, 'Stay').click();
  await link(page, 'Leave').click();
  await button(page, 'Leave').click();
  await sees(page, '#home');
});

browserTest('Leave asks a big screen that hosts, and not one that only watches', async ({ open }) => {
  const host = await open('./');
  const room = await hostOnBigScreen(host);
  await assertAccessible(host, 'the big screen');
  await link(host, 'Leave').click();
  await sees(host, '#question', 'the host’s role');
  await button(host, 'Stay').click();

  const watcher = await open(`?watch=${room}`);
  await link(watcher, 'Leave').click();
  await sees(watcher, '#home');
  await sees(host, '#lobby #settings');
});

browserTest('after a long outage a big screen goes back in by itself, as the host', async (rig) => {
  const proxy = await rig.proxy();
  const page = await rig.open(proxy.url, { expectedError: /WebSocket|ERR_/ });
  const room = await hostOnBigScreen(page);
  proxy.refusesUpgrades = true;
  proxy.cut();
  await sees(page, '#reconnecting');
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 125_000;
  });
  await sees(page, '#failure #comeback');

  proxy.refusesUpgrades = false;
  proxy.mend();
  await sees(page, '#lobby #settings');
  assert.equal(await page.locator('#sidebar .code').textContent(), room);
});
