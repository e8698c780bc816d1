import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { PHONE_SIZES } from './support/layout.mjs';
import { button, pressReady, sees } from './support/page.mjs';
import { KEYS } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const stillTest = (title, body) => browserTest(title, body, { frames: 'still' });

stillTest('the front page has three ways in, hides no mode, and Play needs no scrolling', async (rig) => {
  const page = await rig.open('./', { device: PHONE });
  assert.deepEqual(await page.locator('#ways h2').allTextContents(), ['Alone', 'With friends', 'Compete']);
  const modes = await (await fetch(`${rig.server.url}api/modes`)).json();
  await sees(page, '#all-modes a');
  assert.deepEqual(
    await page.locator('#all-modes .mode').allTextContents(),
    modes.map(({ name }) => name),
  );
  for (const [width, height] of PHONE_SIZES) {
    await page.setViewportSize({ width, height });
    const play = await button(page, 'Play').boundingBox();
    assert.ok(play.y + play.height <= height, `Play at ${width}x${height}`);
  }
  await page.locator('#all-modes a', { hasText: 'survival' }).click();
  await sees(page, '#shared-mode h1', 'survival');
});

stillTest('a code of only spaces or dashes starts nothing, and a wrong one can be corrected', async (rig) => {
  const room = await rig.server.createRoom({ mode: 'endless' });
  const page = await rig.open('./', { name: 'Ada' });
  let sockets = 0;
  page.on('websocket', () => sockets++);
  const code = page.getByLabel('Room code');
  for (const typed of [' ', '-', ' - ']) {
    await code.fill(typed);
    await code.press('Enter');
    await sees(page, '#join-form [role=alert]', 'Type the room’s code');
  }
  assert.equal(sockets, 0);
  await assertAccessible(page, 'the front page');

  await code.fill('bbb-bbb');
  await code.press('Enter');
  await sees(page, '#failure', 'No such room');
  assert.deepEqual(await page.evaluate(() => [document.activeElement.id, document.activeElement.value]), [
    'code',
    'BBBBBB',
  ]);
  await assertAccessible(page, 'a failure');
  await code.fill(room.toLowerCase());
  await button(page, 'Join').click();
  await sees(page, '#lobby .code', room);
});

stillTest('a shared board cannot be for Anyone, and the dialog says why', async ({ server, open }) => {
  const headers = { authorization: `Bearer ${KEYS[0]}` };
  const post = { method: 'POST', headers, body: 'name = "mine"\ntimer.seconds = 30' };
  const { id } = await (await fetch(`${server.url}api/modes`, post)).json();
  const page = await open('./', { name: 'Ada' });
  const radio = (name) => page.getByRole('radio', { name });
  await button(page, 'Create a room').click();
  await radio('Anyone').check();
  await button(page, 'Use a shared board').click();
  await page.getByLabel('A board’s link or id').fill(id);
  await assertAccessible(page, 'the choice of a shared board');
  await button(page, 'Use it').click();
  await sees(page, '#unlisted', 'never listed in public');
  assert.deepEqual(
    [await radio('Anyone').isDisabled(), await radio('With the code').isChecked()],
    [true, true],
  );
  await assertAccessible(page, 'Create a room');

  await page.locator('#modes [value=vault]').check();
  assert.ok(await radio('Anyone').isChecked());
  await button(page, 'Create').click();
  await sees(page, '#privacy', 'Public room');
});

stillTest('a double tap makes one room, and its second half presses nothing else', async ({ open }) => {
  const page = await open('./', { name: 'Ada' });
  let rooms = 0;
  page.on('request', (request) => request.method() === 'POST' && request.url().endsWith('/rooms') && rooms++);
  await button(page, 'Create a room').click();
  await sees(page, '#modes label');
  // Both taps are stamped in one task, so a slow machine cannot make them two separate ones.
  await page.$eval('#create', (create) => {
    const tap = () =>
      new MouseEvent('click', { bubbles: true, cancelable: true, detail: 1, clientX: 9, clientY: 9 });
    window.secondTap = tap();
    create.dispatchEvent(tap());
    create.form.requestSubmit();
  });
  await sees(page, '#lobby');
  await page.$eval('#lobby a[href="./"]', (leave) => leave.dispatchEvent(window.secondTap));
  await pressReady(page);
  await sees(page, '#match');
  assert.equal(rooms, 1);
});

stillTest('a new host on a phone sees the code and the QR code without scrolling', async ({ open }) => {
  const page = await open('./', { name: 'Ada', device: PHONE });
  await button(page, 'How to play').click();
  await sees(page, '#help li');
  await assertAccessible(page, 'How to play');
  await button(page, 'Close').click();
  await button(page, 'Create a room').click();
  await button(page, 'Create').click();
  await sees(page, '#invitation');
  for (const [width, height] of [
    [320, 568],
    [390, 664],
    [568, 320],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    for (const part of ['.code', '.qr']) {
      const box = await page.locator(`#invitation ${part}`).boundingBox();
      assert.ok(box.y >= 0 && box.y + box.height <= height, `${part} at ${width}x${height}`);
    }
  }
});

stillTest('a toast on a phone covers no control', async ({ server, open, peer }) => {
  const hosted = await server.createHostedRoom({ mode: 'endless' });
  const host = await peer({ ...hosted, name: 'Bo' });
  const page = await open(`?room=${hosted.room}`, { name: 'Ada', device: PHONE });
  await sees(page, '#lobby');
  async function assertClear(text) {
    await sees(page, '#toasts p', text);
    // The same message rearranges the screen, and the toast moves aside after that. This throws once it has gone.
    await until(() =>
      page.$eval('#toasts p', (toast) => {
        for (const animation of toast.getAnimations()) animation.finish();
        const { left, top, right, bottom } = toast.getBoundingClientRect();
        const isUnder = (box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top;
        const controls = [...document.querySelectorAll('a, button, input, #court')];
        return !controls.some((each) => isUnder(each.getBoundingClientRect()));
      }),
    );
  }
  host.send({ type: 'set_mode', mode: 'arena' });
  await assertClear('The mode is now arena');
  host.send({ type: 'start' });
  await sees(page, '#match');
  host.send({ type: 'leave' });
  await assertClear('You are the host now');
});
