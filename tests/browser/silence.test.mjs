// How soon silence is reported is held in virtual time, in tests/web/session.test.mjs.

import assert from 'node:assert/strict';
import { RIGHT_END, button, holdKey, inPlay, pressReady, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';

/** Keeps the state that the first socket was in at each moment that the notice appeared. */
function recordNotices() {
  if (!location.host) return;
  const sockets = [];
  window.notices = [];
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      sockets.push(this);
    }
  };
  addEventListener('DOMContentLoaded', () => {
    const record = (changes) =>
      changes.some(({ addedNodes }) => addedNodes[0]?.id === 'reconnecting') &&
      window.notices.push(sockets.at(-1).readyState);
    new MutationObserver(record).observe(document.body, { childList: true, subtree: true });
  });
}

browserTest(
  'a link that dies without a close is reported before the socket is given up',
  async ({ server, open, peer, proxy, udp }) => {
    const [room, link] = [await server.createRoom({ mode: 'endless' }), await proxy()];
    const page = await open(`${link.url}?room=${room}`, { name: 'Ada', script: recordNotices });
    async function dieAndRecover(notice = '#reconnecting') {
      link.freeze();
      udp.isBlocked = true;
      await sees(page, notice, 'Connection lost');
      link.mend();
      udp.isBlocked = false;
      await page.locator('#reconnecting').waitFor({ state: 'hidden' });
      assert.equal(await page.evaluate(() => window.notices.splice(0).at(-1) === WebSocket.OPEN), true);
    }

    await button(page, 'How to play').click();
    await sees(page, '#help');
    // A dialog does not cover the notice.
    await dieAndRecover('#help #reconnecting');
    await button(page, 'Close').click();
    await pressReady(page);
    await inPlay(page);
    await dieAndRecover();
    await holdKey(page, 'ArrowRight', await peer({ room, spectate: true }), RIGHT_END);
  },
  { relaysUdp: true },
);

browserTest('a WebSocket that never opens is put down to a proxy, if HTTP works', async ({ open, proxy }) => {
  const link = await proxy();
  link.refusesUpgrades = true;
  const page = await open(`${link.url}?play`, { expectedError: /WebSocket|ws:|Failed to load/ });
  await sees(page, '#failure', 'likely cause is a proxy');

  link.close();
  const probed = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/api/modes'));
  await page.getByRole('link', { name: 'Try again' }).click();
  await probed;
  assert.equal(await page.locator('#failure-why').textContent(), 'The server does not answer.');
});
