import assert from 'node:assert/strict';
import WebSocket from 'ws';
import { Session } from '../../web/src/net/session.js';
import { assertAccessible } from './support/axe.mjs';
import { LAN_HOST } from './support/browsers.mjs';
import {
  act,
  adminGet,
  begin,
  confirm,
  goTo,
  openConsole,
  openRoom,
  row,
  signIn,
} from './support/console.mjs';
import { layoutFaults, longestName } from './support/layout.mjs';
import { button, inPlay, link, pressReady, sees } from './support/page.mjs';
import { KEYS, holding } from './support/records.mjs';
import { browserTest } from './support/rig.mjs';
import { ADMIN_TOKEN } from './support/server.mjs';
import { until } from './support/until.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';

/** A player with the page's own network code, so it joins again when its room moves. */
async function sessionOn({ keep }, { url }, join) {
  const endpoint = { url: `${url.replace('http', 'ws')}ws`, WebSocket, clock: globalThis };
  const session = keep(
    new Session(endpoint, join, (message) => message?.type === 'batch' && (session.tick = message.tick)),
  );
  await until(() => session.room);
  return session;
}

browserTest(
  'an operator finds a private room on the other node, watches it, bans a player and drains that node',
  async (rig) => {
    const other = await rig.startNode();
    const otherName = new URL(other.url).host;
    await rig.peer({ room: await rig.server.createRoom({ mode: 'endless' }), name: 'Elsewhere' });
    const room = await other.createRoom({ mode: 'endless', public: false });
    const players = [];
    for (const [index, name] of ['Ada', 'Bo', 'Pest'].entries())
      players.push(await sessionOn(rig, other, { room, name, key: KEYS[index] }));
    const [ada, bo, pest] = players;
    for (const player of players) player.send({ type: 'ready' });
    async function playsOn() {
      const before = await until(() => ada.tick);
      await until(() => [ada, bo].every(({ tick, status }) => status === 'joined' && tick > before + 60));
    }

    const page = await openConsole(rig, rig.server.consoleUrl);
    await openRoom(page, 'pes', room);
    await sees(page, '.facts', `private · on ${otherName}`);
    await sees(page, '#live:has(.court:not(.blank)) .live-scores', 'Pest');
    const picture = () => page.$eval('#live canvas + canvas', (canvas) => canvas.toDataURL());
    const first = await picture();
    await until(async () => (await picture()) !== first);
    await row(page, 'Ada').getByText(/\d ms/).waitFor();

    await assertAccessible(page, 'a room in the console');
    await act(page, row(page, 'Pest'), 'Ban', 'Spoiling matches');
    assert.equal((await until(() => pest.failure)).code, 'banned');
    await page.locator('tr:not(.gone)', { hasText: 'Pest' }).waitFor({ state: 'detached' });
    await playsOn();

    await goTo(page, 'Overview');
    await act(page, row(page, otherName), 'Drain');
    await row(page, otherName).getByText('draining').waitFor();
    await sees(page, '#health', '1 draining, 1 up');
    await assertAccessible(page, 'the overview');
    await openRoom(page, room, room);
    await sees(page, '.facts', `on ${new URL(rig.server.url).host}`);
    await playsOn();
    assert.deepEqual([ada.room.phase, ada.result], ['playing', null]);

    await goTo(page, 'Overview');
    await act(page, row(page, otherName), 'Undrain');
    await until(async () => (await fetch(`${other.url}readyz`)).ok);
    await goTo(page, 'Audit log');
    await sees(page, 'tbody', 'Spoiling matches');
    assert.deepEqual(await page.locator('tbody b').allTextContents(), ['undrain', 'drain', 'ban']);
  },
  { cluster: true, hasConsole: 'apart' },
);

browserTest(
  'a report reaches the console, which asks before it acts, and players are told what it does',
  async (rig) => {
    const { server } = rig;
    const room = await server.createRoom({ mode: 'endless' });
    const pest = await rig.peer({ room, name: MARKUP, key: KEYS[1] });
    const player = await rig.open(`?room=${room}`, { name: 'Ada', script: holding(KEYS[0]) });
    await player.context().setExtraHTTPHeaders({ 'x-forwarded-for': '203.0.113.9' });
    await button(player, 'Report a name').click();
    await player.getByLabel('What is wrong with it').fill(`${MARKUP} is rude`);
    await player.keyboard.press('Enter');
    await sees(player, '#toasts p', 'Reported');

    const page = await rig.open(server.consoleUrl, { expectedError: /status of 40[014]/ });
    const urls = [];
    page.on('request', (request) => urls.push(request.url()));
    await signIn(page, 'not-the-right-token');
    await sees(page, '#sign-in .error', /token/);
    await assertAccessible(page, 'signing in');
    await signIn(page, ` ${ADMIN_TOKEN} `);
    await sees(page, '#open-reports', '1');
    await page.reload();
    await goTo(page, 'Reports');
    await sees(page, 'tbody', `${MARKUP} is rude`);

    const question = await begin(page, row(page, MARKUP), 'Reset name');
    await sees(page, '[role=alertdialog]', 'cannot be undone');
    await button(question, 'Cancel').click();
    assert.deepEqual((await adminGet(server, 'audit')).entries, []);
    await act(page, row(page, MARKUP), 'Reset name');
    await sees(page, '.table', 'Nothing is reported');
    await sees(player, '#seats .name', /^Player \w+$/);

    pest.send({ type: 'ready' });
    await pressReady(player);
    await inPlay(player);
    await goTo(page, 'Announcement');
    const announcement = await begin(page, page, 'Announce');
    await announcement.getByLabel('Message').fill(MARKUP);
    await confirm(announcement);
    await sees(player, '#feed .operator', MARKUP);
    assert.equal(await player.locator('#operator-notice').isVisible(), false);

    await openRoom(page, 'ada', room);
    await act(page, page, 'Close room', 'Time for bed');
    await sees(player, '#failure', /The room has closed.*Time for bed/s);
    await sees(player, '#operator-notice', MARKUP);
    await player.setViewportSize({ width: 320, height: 568 });
    assert.deepEqual(await layoutFaults(player), []);
    await button(player, 'Dismiss').click();

    await goTo(page, 'Bans');
    const ban = await begin(page, page, 'New ban');
    await ban.getByLabel('Address').fill('no address');
    await page.keyboard.press('Enter');
    await sees(page, 'dialog .error', /address/);
    await assertAccessible(page, 'the dialog of a ban');
    await ban.getByLabel('Address').fill('203.0.113.0/24');
    await ban.getByRole('radio', { name: '1 hour' }).check();
    await confirm(ban, 'Rude');
    let sockets = 0;
    player.on('websocket', () => sockets++);
    await link(player, 'Play a quick match').click();
    await sees(player, '#failure', /You are banned(?=.*Rude)(?=.*(hour|minutes))/s);
    await act(page, row(page, '203.0.113.0/24'), 'Lift');
    assert.equal(sockets, 1);
    await player.goto(`${server.url}?room=${await server.createRoom({ mode: 'endless' })}`);
    await sees(player, '#lobby');
    assert.equal(await player.locator('#operator-notice').isVisible(), false);

    assert.deepEqual(
      [...urls, page.url()].filter((url) => /token.+for.+tests/.test(url)),
      [],
    );
    assert.equal(await page.evaluate(() => localStorage.length), 0);
    await button(page, 'Sign out').click();
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  },
  { hasConsole: true },
);

browserTest(
  'a refresh leaves alone the rows under the pointer, and the focus',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'endless' });
    const grower = await rig.peer({ room, name: 'Di' });
    const leaver = await rig.peer({ room, name: 'Ada' });
    const stayer = await rig.peer({ room, name: 'Bo' });
    const page = await openConsole(rig, `${rig.server.consoleUrl}#room?code=${room}`);
    const kick = page.getByRole('button', { name: /^Kick.*Bo/ });
    await kick.hover();
    await kick.focus();
    const place = await kick.boundingBox();
    grower.send({ type: 'rename', name: longestName() });
    leaver.send({ type: 'leave' });
    stayer.send({ type: 'rename', name: 'Bob' });
    await rig.peer({ room, name: 'Cy' });
    await sees(page, 'tbody:has(.gone)', 'Bob');
    assert.deepEqual(await kick.boundingBox(), place);
    assert.ok(await kick.evaluate((element) => element === document.activeElement));
    await button(page, 'Show changes').click();
    await row(page, 'Cy').waitFor();
    await row(page, longestName()).waitFor();
    assert.equal(await row(page, 'Ada').count(), 0);
  },
  { hasConsole: true },
);

browserTest(
  'a link that is followed just as a search is sent still opens',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'endless' });
    await rig.peer({ room, name: 'Ada' });
    const page = await openConsole(rig, `${rig.server.consoleUrl}#rooms`);
    // The search's timer fires after the click, and before the `hashchange` that the click has queued.
    await link(page, room).evaluate((roomLink) => {
      const { setTimeout } = window;
      let search;
      window.setTimeout = (callback) => void (search = callback);
      Object.assign(document.getElementById('search'), { value: 'ada' }).dispatchEvent(new Event('input'));
      window.setTimeout = setTimeout;
      roomLink.click();
      search();
    });
    assert.equal(await page.evaluate(() => location.hash), `#room?code=${room}`);
    await sees(page, '.facts', 'private');
  },
  { hasConsole: true },
);

browserTest(
  'a node that cannot tell its clients apart warns on every page, and says how to mend that',
  async (rig) => {
    const page = await openConsole(rig, `${rig.server.consoleUrl}#bans`);
    assert.equal(await page.locator('#health').textContent(), 'Nodes: 1 up');
    // From loopback and under another name, as through a proxy that sets no X-Forwarded-For.
    await rig.open(`${rig.server.url.replace('127.0.0.1', LAN_HOST)}?play`, { name: 'Ada' });
    await sees(page, '#health.unwell', '1 warning');
    await goTo(page, 'Overview');
    await sees(page, '.warning', /cannot be told apart.*X-Forwarded-For/);
    await assertAccessible(page, 'a warning');
  },
  { hasConsole: true },
);

browserTest(
  'a stored room that no node can read is listed with the cause',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'endless' });
    await rig.peer({ room, name: 'Ada' });
    await rig.server.stop();
    await rig.postgres.query("UPDATE rooms SET setup = decode('6300', 'hex')");
    await rig.server.start();
    const page = await openConsole(rig, `${rig.server.consoleUrl}#rooms`);
    await sees(page, 'h2', '1 room set aside');
    await row(page, room).getByText('from a newer version').waitFor();
    await assertAccessible(page, 'rooms that were set aside');
  },
  { cluster: true, hasConsole: true },
);
