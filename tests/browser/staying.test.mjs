import assert from 'node:assert/strict';
import { LEFT_END, RIGHT_END, button, holdKey, inPlay, ownSeat, pressReady, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

/** A match in which the page has the seat opposite the host, who can stop the clock. */
async function playSecond({ server, open, peer }, base = './') {
  const room = await server.createRoom({ mode: 'endless' });
  const host = await peer({ room });
  const page = await open(`${base}?room=${room}`, { name: 'Ada' });
  await pressReady(page);
  host.send({ type: 'ready' });
  await inPlay(page);
  return { room, host, page };
}

const seatWasKept = (host) => !host.updates.some(({ type }) => type === 'leave');

browserTest('a reload in mid-match keeps the seat and the score', async (rig) => {
  const { host, page } = await playSecond(rig);
  const scores = () => host.view.snapshot.players.map((player) => player?.score);
  await until(() => scores()[2]);

  await page.reload();
  await inPlay(page);
  assert.equal(await ownSeat(page), 2);
  await holdKey(page, 'ArrowLeft', host, LEFT_END);
  host.send({ type: 'pause', paused: true });
  await until(() => host.room.phase === 'paused');
  const shown = () => page.locator('#scores .own .points').textContent();
  await until(async () => (await shown()) === String(scores()[2]).replace('-', '−'));

  // In a pause no batch comes, and the page must show the match all the same.
  await page.reload();
  await until(async () => (await shown()) === String(scores()[2]).replace('-', '−'));
  host.send({ type: 'pause', paused: false });
  await inPlay(page);
  await holdKey(page, 'ArrowRight', host, RIGHT_END);
  assert.ok(seatWasKept(host));
});

browserTest('after a network drop the page says so, and comes back by itself', async (rig) => {
  const proxy = await rig.proxy();
  const { host, page } = await playSecond(rig, proxy.url);
  proxy.cut();
  await sees(page, '#reconnecting');
  await until(() => host.room.seats[2].away);
  proxy.mend();
  await page.locator('#reconnecting').waitFor({ state: 'hidden' });
  await holdKey(page, 'ArrowRight', host, RIGHT_END);
  assert.ok(seatWasKept(host));
});

browserTest(
  'the page rides out a restart of the server, under a sub-path',
  async ({ server, open, peer, proxy }) => {
    const room = await server.createRoom({ mode: 'endless', bots: true });
    const page = await open(`${(await proxy()).url}?room=${room}`, { name: 'Ada' });
    await pressReady(page);
    const before = await peer({ room, spectate: true });
    await until(() => before.view.snapshot.meters.elapsed > 240);

    await server.stop();
    await sees(page, '#reconnecting');
    await server.start();
    await page.locator('#reconnecting').waitFor({ state: 'hidden' });
    const after = await peer({ room, spectate: true });
    await until(() => after.view.live);
    assert.ok(
      after.view.snapshot.meters.elapsed >= before.view.snapshot.meters.elapsed,
      'it is the same match',
    );
    assert.equal(await ownSeat(page), 0);
    await holdKey(page, 'ArrowLeft', after, LEFT_END);
  },
);

browserTest('a bot minds the paddle while the tab is hidden, and gives it back', async (rig) => {
  const { host, page } = await playSecond(rig);
  // Headless Chromium never hides a tab.
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await until(() => host.room.seats[2].away);
  await setHidden(false);
  await until(() => !host.room.seats[2].away);
  await holdKey(page, 'ArrowLeft', host, LEFT_END);
});

browserTest('a second tab with the token takes the seat, and the first is told and stops', async (rig) => {
  const { host, page } = await playSecond(rig);
  let reconnections = 0;
  page.on('websocket', () => reconnections++);
  // A window that a page opens starts with a copy of its session storage, as a duplicated tab does.
  const [twin] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ]);
  await sees(page, '#failure', 'Playing in another tab');
  await inPlay(twin);
  await holdKey(twin, 'ArrowRight', host, RIGHT_END);
  assert.deepEqual([await ownSeat(twin), reconnections], [2, 0]);

  await page.getByRole('link', { name: 'Play here instead' }).click();
  await sees(twin, '#failure', 'Playing in another tab');
  await button(page, 'Mute').waitFor();
  assert.ok(seatWasKept(host));
});

browserTest('Back asks before it gives up the seat, also on a page opened by a link', async (rig) => {
  const { room, host, page } = await playSecond(rig);
  const goBack = () => page.evaluate(() => history.back());
  await goBack();
  await button(page, 'Stay').click();
  await holdKey(page, 'ArrowLeft', host, LEFT_END);
  assert.ok(seatWasKept(host));
  assert.equal(await page.evaluate(() => location.search), `?room=${room}`);

  await goBack();
  await button(page, 'Leave').click();
  await sees(page, '#home');
  await until(() => !host.room.seats[2]);
});
