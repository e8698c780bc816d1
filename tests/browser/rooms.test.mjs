import assert from 'node:assert/strict';
import { LAN_HOST } from './support/browsers.mjs';
import { LEFT_END, button, holdKey, inPlay, leaveMatch, pressAndConfirm, pressReady, ranking, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest(
  'the host seats and removes bots, kicks, starts and pauses, and the role passes on',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'endless' });
    const host = await open(`?room=${room}`, { name: 'Ada' });
    await button(host, 'Add bot to seat 4').click();
    await host.getByRole('button', { name: /^Make hard/ }).click();
    await sees(host, '#seats li.seat-3', 'hard bot');
    await host.getByRole('button', { name: /^Remove/ }).click();
    await sees(host, '#seats li.seat-3', 'Free seat');

    const guest = await open(`?room=${room}`, { name: 'Bo' });
    await sees(guest, '#seats li', 'Ada');
    assert.equal(await guest.locator('#seats button, .start:visible').count(), 0);
    await pressAndConfirm(host, 'Kick Bo', 'Kick');
    await sees(guest, '#failure', 'The host has removed you');
    await guest.close();

    const heir = await peer({ room });
    await button(host, 'Start now').click();
    await inPlay(host);
    await host.keyboard.press('p');
    await until(() => heir.room.phase === 'paused');
    await button(host, 'Seats and invitation').click();
    await sees(host, 'dialog #seats li', 'Peer');
    await host.keyboard.press('Escape');
    await button(host, 'Resume').click();
    await until(() => heir.room.phase === 'playing');
    await leaveMatch(host);
    await until(() => heir.room.host === heir.welcome.seat);
  },
);

browserTest('a join that fails says why, and offers the next step', async ({ server, open, peer }) => {
  const room = await server.createRoom({ mode: 'endless' });
  const host = await peer({ room });
  host.send({ type: 'lock', locked: true });
  await until(() => host.room.locked);
  const page = await open('./');
  async function join(code) {
    await page.getByLabel('Room code').fill(code);
    await page.keyboard.press('Enter');
  }
  await join('AAAAAA');
  await sees(page, '#failure', 'No such room');
  await page.getByRole('link', { name: 'Front page' }).click();
  await join(` ${room.slice(0, 3)} ${room.slice(3)}`.toLowerCase());
  await sees(page, '#failure', 'That room is locked');
  host.send({ type: 'lock', locked: false });
  await until(() => !host.room.locked);
  await page.getByRole('link', { name: 'Try again' }).click();
  await button(page, 'Join').click();
  await sees(page, '#seats li', 'you');
});

browserTest('a name that looks like markup is text on every screen', async ({ server, open }) => {
  const name = '<img src=x onerror=alert(1)>';
  const room = await server.createRoom({ mode: 'short', public: true });
  const page = await open(`?room=${room}`, { name });
  await sees(page, '#seats .name', name);
  await pressReady(page);
  await sees(page, '#scores .name', name);
  assert.equal((await ranking(page))[0][0], name);
  assert.equal(await page.locator('img:not(.qr)').count(), 0);

  await until(async () => (await (await fetch(`${server.url}api/matches`)).json()).matches.length);
  await page.goto(`${server.url}?history`);
  await page.getByRole('radio', { name: 'short' }).check();
  await sees(page, '#matches .name', name);
  await sees(page, '#best .name', name);
  assert.equal(await page.locator('img:not(.qr)').count(), 0);
});

browserTest(
  'everything works from a plain-http address, and no other host is asked',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'endless' });
    const base = server.url.replace('127.0.0.1', LAN_HOST);
    const page = await open(base);
    assert.equal(await page.evaluate(() => isSecureContext), false);
    await button(page, 'How to play').click();
    await sees(page, '#help', 'Phasing ball');
    await page.keyboard.press('Escape');
    await page.getByLabel('Room code').fill(room);
    await page.keyboard.press('Enter');

    await button(page, 'Copy').click();
    await button(page, 'Copied').waitFor();
    await page.evaluate(() =>
      addEventListener('paste', (event) => (window.pasted = event.clipboardData.getData('text'))),
    );
    await page.keyboard.press('ControlOrMeta+V');
    assert.equal(await until(() => page.evaluate(() => window.pasted)), `${base}?room=${room}`);

    await pressReady(page);
    await inPlay(page);
    await holdKey(page, 'ArrowLeft', await peer({ room, spectate: true }), LEFT_END);
    const asked = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => new URL(name).hostname),
    );
    assert.deepEqual([...new Set(asked)], [LAN_HOST]);
  },
);
