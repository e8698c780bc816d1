// Other people's doings redraw a screen at any moment. None of them may cost a click, the focus or typed text.

import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { button, link, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const TALL = { viewport: { width: 900, height: 1000 } };

/** Presses a control, and lets `change` run while the button is down. */
async function pressDuring(page, control, change) {
  await control.hover();
  await page.mouse.down();
  await change();
  await control.hover();
  await page.mouse.up();
}

browserTest(
  'the lobby keeps clicks, the focus and typed text while people come, go and change',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'endless' });
    const page = await open(`?room=${room}`, { name: 'Ada', device: TALL });
    await sees(page, '#lobby');
    const guests = [];
    for (const name of ['Bo', 'Cy', 'Di', 'Ed', 'Flo']) guests.push(await peer({ room, name, queue: true }));
    const [bo, cy, , ed, flo] = guests;
    async function rename(guest, name) {
      guest.send({ type: 'rename', name });
      await sees(page, '#room .name', name);
    }
    await assertAccessible(page, 'the lobby');

    const field = page.getByLabel('You are shown as');
    await field.fill('');
    await page.keyboard.type('Gra');
    await rename(bo, 'Bob');
    await page.keyboard.type('ce');
    assert.equal(await field.inputValue(), 'Grace');

    await button(page, 'Kick Flo').focus();
    await pressDuring(page, button(page, 'Kick Flo'), async () => {
      ed.send({ type: 'leave' });
      await button(page, 'Kick Ed').waitFor({ state: 'detached' });
    });
    await assertAccessible(page, 'a question');
    await rename(cy, 'Cyd');
    await button(page, 'Kick').click();
    await until(() => flo.error?.code === 'kicked');

    await button(page, 'Make Bob the host').focus();
    await rename(guests[2], 'Dinah');
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), 'Make Bob the host');
    await pressDuring(page, button(page, 'Make Bob the host'), async () => {
      bo.send({ type: 'ready' });
      await sees(page, '#seats .state.set');
    });
    await button(page, 'Make host').click();
    await until(() => bo.room.host_id === bo.welcome.id);
    assert.equal(await field.inputValue(), 'Grace');
  },
  { frames: 'still' },
);

browserTest(
  'Join takes its click while the list of public rooms changes',
  async ({ server, open, peer }) => {
    const create = () => server.createRoom({ mode: 'endless', public: true });
    const room = await create();
    await peer({ room });
    const page = await open('./', { name: 'Ada', device: TALL });
    await pressDuring(page, link(page, `Join room ${room}`), async () => {
      const other = await create();
      await Promise.all([peer({ room }), peer({ room: other })]);
      await sees(page, '#rooms', other);
      await sees(page, '#rooms li', `${room} · 2/4`);
    });
    await sees(page, '#lobby .code', room);
  },
  { frames: 'still' },
);
