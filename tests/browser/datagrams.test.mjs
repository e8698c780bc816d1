// How soon play moves between the carriers is held in virtual time, in tests/web/datagrams.test.mjs.

import assert from 'node:assert/strict';
import { BROWSER, LAN_HOST } from './support/browsers.mjs';
import { LEFT_END, RIGHT_END, holdKey, inPlay, playAlone, pressReady, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

/** How Chromium logs a session that does not open. */
const NO_SESSION = /Failed to establish a connection to https/;

const playsOver = (page, carrier) => sees(page, '#ping', { datagrams: 'UDP', WebSocket: 'TCP' }[carrier]);

async function steersBothWays(page, watcher) {
  await holdKey(page, 'ArrowLeft', watcher, LEFT_END);
  await holdKey(page, 'ArrowRight', watcher, RIGHT_END);
}

/** Opens the page at this address, and starts a match there. */
async function playAt({ server, open, peer }, base, options) {
  const room = await server.createRoom({ mode: 'endless' });
  const page = await open(`${base}?room=${room}`, { name: 'Ada', ...options });
  await pressReady(page);
  await inPlay(page);
  return { page, watch: () => peer({ room, spectate: true }) };
}

browserTest('a page on plain http has no datagrams, and plays over the WebSocket', async (rig) => {
  const { page, watch } = await playAt(rig, rig.server.url.replace('127.0.0.1', LAN_HOST));
  await holdKey(page, 'ArrowLeft', await watch(), LEFT_END);
  await playsOver(page, 'WebSocket');
});

if (BROWSER === 'webkit') {
  browserTest('WebKitGTK has no WebTransport, and plays over the WebSocket', async (rig) => {
    const { page, watcher } = await playAlone(rig);
    assert.equal(await page.evaluate(() => 'WebTransport' in window), false);
    await steersBothWays(page, watcher);
    await playsOver(page, 'WebSocket');
  });
} else {
  browserTest('datagrams need no set-up, and carry a match by themselves', async (rig) => {
    const proxy = await rig.proxy();
    const { page, watch } = await playAt(rig, proxy.url);
    const watcher = await watch();
    await playsOver(page, 'datagrams');
    proxy.freeze();
    await steersBothWays(page, watcher);
    assert.equal(await page.locator('#reconnecting').count(), 0);
  });

  browserTest(
    'when UDP is cut the match carries on over the same socket, and moves back when it is mended',
    async (rig) => {
      const { page, watcher } = await playAlone(rig, { expectedError: NO_SESSION });
      let sockets = 0;
      page.on('websocket', () => sockets++);
      await playsOver(page, 'datagrams');
      rig.udp.isBlocked = true;
      await holdKey(page, 'ArrowLeft', watcher, LEFT_END);
      await playsOver(page, 'WebSocket');
      rig.udp.isBlocked = false;
      await playsOver(page, 'datagrams');
      await holdKey(page, 'ArrowRight', watcher, RIGHT_END);
      assert.equal(sockets, 0);
    },
    { relaysUdp: true },
  );

  browserTest(
    'with UDP blocked from the start, the match is played over the WebSocket',
    async (rig) => {
      rig.udp.isBlocked = true;
      const { page, watcher } = await playAlone(rig, { expectedError: NO_SESSION });
      await until(() => rig.udp.packets);
      await holdKey(page, 'ArrowLeft', watcher, LEFT_END);
      await playsOver(page, 'WebSocket');
    },
    { relaysUdp: true },
  );

  browserTest('datagrams come back after a dropped connection, and after a restart', async (rig) => {
    const [{ server }, proxy] = [rig, await rig.proxy()];
    const { page, watch } = await playAt(rig, proxy.url);
    for (const [lose, regain] of [
      [() => proxy.cut(), () => proxy.mend()],
      [() => server.stop(), () => server.start()],
    ]) {
      await playsOver(page, 'datagrams');
      await lose();
      await playsOver(page, 'WebSocket');
      await regain();
    }
    await playsOver(page, 'datagrams');
    await holdKey(page, 'ArrowLeft', await watch(), LEFT_END);
  });

  browserTest(
    'a player whose room is on another node plays over datagrams',
    async ({ server, open, peer, startNode }) => {
      const room = await server.createRoom({ mode: 'endless' });
      const watcher = await peer({ room, spectate: true });
      const page = await open(`${(await startNode()).url}?room=${room}`, { name: 'Ada' });
      await pressReady(page);
      await playsOver(page, 'datagrams');
      await inPlay(page);
      await steersBothWays(page, watcher);
    },
    { cluster: true },
  );
}
