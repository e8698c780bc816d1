import assert from 'node:assert/strict';
import { LEFT_END, RIGHT_END, holdKey, inPlay, ownSeat, paddleRestsAt, pressReady } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

/** The point of the window that is this far across the court's floor. */
async function pointAt(page, share) {
  const { x, y, width, height } = await page.locator('#court').boundingBox();
  return { x: x + width * (0.016 + 0.968 * share), y: y + height * 0.8 };
}

async function playAlone({ server, open, peer }, options) {
  const room = await server.createRoom({ mode: 'endless' });
  const page = await open(`?room=${room}`, { name: 'Ada', ...options });
  const watcher = await peer({ room, spectate: true });
  await pressReady(page);
  await inPlay(page);
  return { page, watcher };
}

browserTest(
  'from each of the four seats, the own paddle is at the bottom and left is left',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'endless' });
    const players = [];
    for (let seat = 0; seat < 4; seat++) players.push(await peer({ room }));
    const watcher = await peer({ room, spectate: true });
    for (const player of players) player.send({ type: 'ready' });

    for (const [seat, player] of players.entries()) {
      player.send({ type: 'leave' });
      await until(() => !watcher.room.seats[seat]);
      const page = await open(`?room=${room}`, { name: 'Ada' });
      await inPlay(page);
      assert.equal(await ownSeat(page), seat);
      const [left, right] = seat % 2 ? ['KeyA', 'KeyD'] : ['ArrowLeft', 'ArrowRight'];
      await holdKey(page, left, watcher, LEFT_END);
      await holdKey(page, right, watcher, RIGHT_END);
      const { x, y } = await pointAt(page, 0.7);
      await page.mouse.move(x, y);
      await paddleRestsAt(page, watcher, 0.7);

      await page.getByRole('link', { name: 'Leave' }).click();
      await until(() => !watcher.room.seats[seat]);
      await page.close();
      await peer({ room });
    }
  },
);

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

browserTest('a gamepad steers by its stick and by its cross', async (rig) => {
  const script = () => {
    window.pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
    navigator.getGamepads = () => [null, window.pad];
  };
  const { page, watcher } = await playAlone(rig, { script });
  await page.evaluate(() => (window.pad.axes[0] = -0.9));
  await paddleRestsAt(page, watcher, LEFT_END);
  await page.evaluate(() => {
    window.pad.axes[0] = -0.1;
    window.pad.buttons[15].pressed = true;
  });
  await paddleRestsAt(page, watcher, RIGHT_END);
});

browserTest('losing the focus, or a right-click, lets go of the keys', async (rig) => {
  const script = () => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
      if (JSON.parse(text).type === 'input') window.direction = JSON.parse(text).direction;
      send.call(this, text);
    };
  };
  const { page } = await playAlone(rig, { script });
  for (const interrupt of [
    () => page.evaluate(() => dispatchEvent(new Event('blur'))),
    () => page.locator('#court').click({ button: 'right' }),
  ]) {
    await page.keyboard.down('ArrowLeft');
    await until(() => page.evaluate(() => window.direction === 1));
    await interrupt();
    await until(() => page.evaluate(() => window.direction === 0));
    await page.keyboard.up('ArrowLeft');
  }
});

browserTest('a match makes sounds until it is muted, and the mute is remembered', async (rig) => {
  const script = () => {
    window.notes = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (time) {
      window.notes++;
      start.call(this, time);
    };
  };
  const { page, watcher } = await playAlone(rig, { script });
  const notes = () => page.evaluate(() => window.notes);
  await until(notes);
  await page.keyboard.press('m');
  const [heard, updates] = [await notes(), watcher.updates.length];
  await until(() => watcher.updates.slice(updates).filter(({ type }) => type === 'bounce').length >= 3);
  assert.equal(await notes(), heard);
  await page.reload();
  await page.getByRole('button', { name: 'Mute', pressed: true }).waitFor();
});
