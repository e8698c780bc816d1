// What people and their host can do in a room between and around matches.

import assert from 'node:assert/strict';
import {
  LEFT_END,
  button,
  holdKey,
  inPlay,
  namesIn,
  pressAndConfirm,
  pressReady,
  sees,
} from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest('a person renames, reacts, sits out and comes back', async ({ server, open, peer }) => {
  const room = await server.createRoom({ mode: 'endless' });
  const other = await peer({ room, name: 'Ada', queue: true });
  const page = await open(`?room=${room}`, { name: 'Ada' });
  await sees(page, '#seats li:has-text("you")', 'Ada 2');
  await page.getByLabel('You are shown as').fill('Pam');
  await page.keyboard.press('Enter');
  await until(() => other.room.seats[2].name === 'Pam');
  await until(() => page.evaluate(() => localStorage.getItem('brickpong.name') === 'Pam'));

  await button(page, 'Good game').click();
  assert.equal((await until(() => other.reaction)).reaction, 'good_game');
  other.send({ type: 'react', reaction: 'hurry' });
  await sees(page, '#bubbles li', /Ada.*Hurry up!/);

  await button(page, 'Sit out').click();
  await sees(page, '#watchers', 'Pam');
  await until(() => !other.room.seats[2]);
  await button(page, 'Take a seat').click();
  await sees(page, '#seats li:has-text("you")', 'Pam');

  other.send({ type: 'ready' });
  await sees(page, '#lobby .status', /Waiting for you\. Starts in \d+ s/);
  await pressReady(page);
  await inPlay(page);
  await holdKey(page, 'ArrowLeft', other, LEFT_END);
});

browserTest(
  'the creator is the host though a friend came first, until they hand the role on',
  async (rig) => {
    const page = await rig.open('./', { name: 'Ada' });
    let friend;
    await page.route('**/api/rooms', async (route) => {
      if (route.request().method() !== 'POST') return route.continue();
      const { room, host_key } = await rig.server.createHostedRoom({ mode: 'endless' });
      friend = await rig.peer({ room, name: 'Bo', queue: true });
      await route.fulfill({ json: { code: room, host_key } });
    });
    await button(page, 'Create a room').click();
    await button(page, 'Create').click();
    await sees(page, '#seats .seat-2', 'you · host');
    assert.equal(page.url(), `${rig.server.url}?room=${friend.welcome.room}`);
    await page.reload();
    await sees(page, '#seats .seat-2', 'you · host');

    await pressAndConfirm(page, 'Make Bo the host', 'Make host');
    await until(() => friend.room.host_id === friend.welcome.id);
    await page.reload();
    await sees(page, '#seats .seat-0', 'host');
    assert.equal(await page.locator('#settings').isVisible(), false);
  },
);

browserTest('a message that the server ignores is shown, over an open dialog', async ({ server, open }) => {
  const room = await server.createRoom({ mode: 'endless' });
  const page = await open(`?room=${room}`, { name: 'Ada' });
  await button(page, 'Change mode').click();
  const choice = await page.getByRole('button', { name: /^rush/i }).elementHandle();
  await page.keyboard.press('Escape');
  await pressReady(page);
  await inPlay(page);
  await button(page, 'Seats and invitation').click();
  // As if the match had begun while the click was on its way.
  await choice.evaluate((element) => element.click());
  await sees(page, '#room-dialog #toasts p', /\w/);
  await sees(page, '#mode-name', 'endless');
});

browserTest('a latecomer waits, or with drop-in is shown their paddle while a bot minds it', async (rig) => {
  const room = await rig.server.createRoom({ mode: 'endless' });
  const host = await rig.peer({ room, queue: true });
  host.send({ type: 'ready' });
  await until(() => host.view.live);
  const page = await rig.open(`?room=${room}`, { name: 'Ada' });
  await sees(page, '#bench', 'You are next in the queue');
  await sees(page, '#scores li', 'Peer');

  // It passes quickly, so the page itself records it.
  await page.$eval('#match', (match) => {
    const look = () => (window.pointed ||= !!document.getElementById('paddle-pointer'));
    new MutationObserver(look).observe(match, { childList: true, subtree: true });
  });
  host.send({ type: 'set_drop_in', allowed: true });
  await until(() => page.evaluate(() => window.pointed));
  await page.locator('#paddle-pointer').waitFor({ state: 'hidden' });
  assert.ok(!host.updates.some(({ type, seat }) => type === 'ack' && seat === 2), 'no input ended the help');
  await holdKey(page, 'ArrowLeft', host, LEFT_END);
});

browserTest(
  'a pause shows its limit, and ends with a countdown that closes any menu',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'endless' });
    const host = await rig.peer({ room });
    const page = await rig.open(`?room=${room}`, { name: 'Ada' });
    await sees(page, '#lobby');
    host.send({ type: 'start' });
    await inPlay(page);
    await until(() => host.view.live);
    host.send({ type: 'pause', paused: true });
    await sees(page, '#paused', /Resumes within [23]:\d\d/);
    await button(page, 'Seats and invitation').click();
    host.send({ type: 'resume' });
    await sees(page, 'body:not(:has(dialog[open])) #countdown', /[123]\s*Play resumes/);
    await until(() => host.room.phase === 'playing');
    await holdKey(page, 'ArrowLeft', host, LEFT_END);
  },
  { countdown: '3s' },
);

browserTest('the results show someone who left, under their own name', async ({ server, open, peer }) => {
  const room = await server.createRoom({ mode: 'short' });
  const page = await open(`?room=${room}`, { name: 'Ada' });
  await sees(page, '#lobby');
  const leaver = await peer({ room, name: 'Bo' });
  await button(page, 'Start now').click();
  await until(() => leaver.view.live);
  leaver.send({ type: 'leave' });
  await sees(page, '#ranks .left', /Bo\s*left at 0:0\d/);
  assert.deepEqual(await namesIn(page, '#ranks'), ['Ada', 'Bo']);
});

browserTest('a page whose place has lapsed joins again by itself', async ({ server, open, peer }) => {
  const room = await server.createRoom({ mode: 'endless' });
  await peer({ room });
  const script = () => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      window.socket = this;
      send.call(this, text);
    };
  };
  const page = await open(`?room=${room}`, { name: 'Ada', script });
  await sees(page, '#seats li', 'you');
  const token = () => page.evaluate((room) => sessionStorage.getItem(`brickpong.token.${room}`), room);
  const first = await token();
  // The server forgets the token at once, as it does when the grace period ends.
  await page.evaluate(() => window.socket.send('{"type":"leave"}'));
  await until(async () => ![first, null].includes(await token()));
  await sees(page, '#seats li:has-text("you")', 'Ada');
});
