import assert from 'node:assert/strict';
import { LEFT_END, RIGHT_END, holdKey, inPlay, leaveMatch, ownSeat, paddleRestsAt, playAlone, pointAt } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest(
  'from each of the four seats, the own paddle is at the bottom and left is left',
  async ({ server, open, peer }) => {
    const hosted = await server.createHostedRoom({ mode: 'endless' });
    const { room } = hosted;
    const players = [];
    for (let seat = 0; seat < 4; seat++) players.push(await peer({ room }));
    const watcher = await peer({ ...hosted, spectate: true });
    watcher.send({ type: 'set_drop_in', allowed: true });
    for (const player of players) player.send({ type: 'ready' });

    for (const player of players) {
      const { seat } = player.welcome;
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

      await leaveMatch(page);
      await until(() => !watcher.room.seats[seat]);
      await page.close();
      await peer({ room });
    }
  },
);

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
    // Without datagrams, each input is text on the socket.
    delete window.WebTransport;
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (text) {
      // After the click WebKit reports the mouse's place again, and that input has no direction.
      window.direction = JSON.parse(text).direction ?? window.direction;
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
