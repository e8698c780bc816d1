// What goes wrong around a tournament: links that are cut short, double taps, outages, and a screen that sleeps.

import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { contestant, createTournament, tapTwice, tournamentOf } from './support/contests.mjs';
import { TELEVISION_SIZES, assertFitsTelevisions, longestName } from './support/layout.mjs';
import { button, link, namesIn, pressAndConfirm, sees } from './support/page.mjs';
import { KEYS } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const enterAll = (rig, tournament, names) =>
  Promise.all(names.map((name, index) => contestant(rig, { name, key: KEYS[index], tournament })));

/** Gives the first table of the first round its places, by name. */
async function decide({ server }, { code, order }, names) {
  const { standings } = await tournamentOf(server, code);
  const places = Object.fromEntries(standings.map(({ player, name }) => [player, names.indexOf(name) + 1]));
  await order('correct', { round: 1, table: 1, places });
}

/** A script that stores a host key as version 0.1.1 did. */
const organising = (code, hostKey) =>
  `if (location.host) localStorage['brickpong.tournaments.1'] ??= '${JSON.stringify([{ code, hostKey, title: 'Office cup' }])}'`;

/** As Safari does, it grants the wake lock only after a tap. */
function strictWakeLock() {
  if (!location.host) return;
  let wasTapped = false;
  addEventListener('pointerdown', () => (wasTapped = true), true);
  navigator.wakeLock.request = async () => {
    if (!wasTapped) throw new DOMException('No gesture.', 'NotAllowedError');
    return (window.lock = { released: false, release: () => (window.lock.released = true) });
  };
}
const isAwake = (page) => page.evaluate(() => window.lock?.released === false);

browserTest(
  'the right organiser’s link works after a cut or a wrong one, and a wrong one locks nobody out',
  async (rig) => {
    const { code, hostKey } = await createTournament(rig.server, { mode: 'endless' });
    await enterAll(rig, code, ['Ada', 'Bo', 'Cy']);
    const linkWith = (key) => `${rig.server.url}?tournament=${code}&organise#host=${key}`;
    async function removes(page, name) {
      await pressAndConfirm(page, `Remove ${name}`, 'Remove');
      await button(page, `Remove ${name}`).waitFor({ state: 'detached' });
      assert.equal(await page.getByLabel('Organiser’s link').inputValue(), linkWith(hostKey));
    }

    const cut = hostKey.slice(0, -5);
    const page = await rig.open(linkWith(cut), { script: organising(code, cut) });
    await sees(page, '#organiser', 'That link is incomplete');
    await assertAccessible(page, 'an incomplete link');
    await page.goto(linkWith(hostKey));
    await removes(page, 'Ada');
    await page.goto(linkWith(KEYS[0]));
    await removes(page, 'Bo');

    const misled = await rig.open(linkWith(KEYS[0]), { expectedError: /status of 401/ });
    await sees(misled, '#entry-card');
    await misled.goto(linkWith(hostKey));
    await removes(misled, 'Cy');
  },
);

browserTest(
  'with a stored key, the organiser loses no press to news, and a double tap holds no round',
  async (rig) => {
    const tournament = await createTournament(rig.server, { mode: 'endless', rounds: 3, break_seconds: 600 });
    const { code, hostKey, order } = tournament;
    const page = await rig.open('?tournament', { script: organising(code, hostKey) });
    await sees(page, '.lines', 'Office cup');
    await link(page, 'Open').click();
    await enterAll(rig, code, ['Pest']);
    await button(page, 'Remove Pest').hover();
    await page.mouse.down();
    for (const [index, name] of ['Ada', 'Bo'].entries())
      await contestant(rig, { name, key: KEYS[index + 1], tournament: code });
    await sees(page, '.standings', 'Bo');
    await page.mouse.up();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Remove' }).click();
    await button(page, 'Start with 2 players').waitFor();
    await assertAccessible(page, 'the organiser before the start');

    await order('start');
    await decide(rig, tournament, ['Ada', 'Bo']);
    await order('hold', { held: true });
    await sees(page, '.controls', 'The next round waits for you');
    const orders = [];
    page.on('request', (request) => request.method() === 'POST' && orders.push(request.postDataJSON()));
    await tapTwice(button(page, 'Start the next round'), button(page, 'Hold the next round'));
    await sees(page, '.stage', 'Round 2 of 3');
    await pressAndConfirm(page, 'End now', 'End it');
    await sees(page, '.stage', 'Finished');
    assert.deepEqual(orders, [{ held: false }, null]);
  },
);

browserTest(
  'an entrant stays awake and on the page, and is not shown as out until the server has heard',
  async (rig) => {
    const front = await rig.proxy();
    const { code } = await createTournament(rig.server, { mode: 'endless' });
    const phone = await rig.open(`${front.url}?tournament=${code}`, {
      name: 'Ada',
      device: PHONE,
      script: strictWakeLock,
      expectedError: /WebSocket/,
    });
    await link(phone, 'Big screen').waitFor();
    await assertAccessible(phone, 'the way into a tournament');
    await phone.getByLabel('Your name').press('Enter');
    await sees(phone, '#own-card', 'You are in');
    assert.equal(await link(phone, 'Big screen').count(), 0);
    assert.equal(await isAwake(phone), false);
    await link(phone, '‹ Back').tap();
    await phone.getByRole('alertdialog').getByRole('button', { name: 'Stay' }).click();
    assert.ok(await isAwake(phone));

    const entrants = async () => (await tournamentOf(rig.server, code)).entrants;
    // The page knows of the first outage, and not of the second.
    for (const isNoticed of [true, false]) {
      if (isNoticed) {
        front.cut();
        await sees(phone, '.stage', 'Reconnecting');
      } else front.freeze();
      await pressAndConfirm(phone, 'Withdraw', 'Withdraw');
      await sees(phone, '#own-card', 'You are in the tournament until the server has heard');
      // What the frozen link was holding is lost.
      front.cut();
      assert.equal(await entrants(), 1);
      front.mend();
      await sees(phone, '#own-card', 'Enter this tournament');
      assert.equal(await entrants(), 0);
      await phone.getByLabel('Your name').press('Enter');
      await sees(phone, '#own-card', 'The organiser will start');
    }
  },
);

browserTest(
  'the big screen waits out an outage, asks again for the wake lock, and shows the podium’s names whole',
  async (rig) => {
    const front = await rig.proxy();
    const tournament = await createTournament(rig.server, { mode: 'endless', rounds: 1 });
    const names = ['Mohammed', longestName(), 'Wilhelmina Wójcik'];
    await enterAll(rig, tournament.code, names);
    front.refusesUpgrades = true;
    const screen = await rig.open(front.url, { script: strictWakeLock, expectedError: /WebSocket/ });
    let sockets = 0;
    screen.on('websocket', () => sockets++);
    await screen.goto(`${front.url}?tournament=${tournament.code}&screen`);
    // More tries than a first join makes before it gives up.
    await until(() => sockets > 9);
    front.refusesUpgrades = false;
    await sees(screen, '.chips', names[0]);
    assert.equal(await isAwake(screen), false);
    await screen.mouse.click(5, 5);
    await until(() => isAwake(screen));

    await tournament.order('start');
    await sees(screen, '.table-card', 'Waiting for');
    await sees(screen, '.live-scores', names[0]);
    await assertFitsTelevisions(screen, 'a round');
    await assertAccessible(screen, 'the big screen in a round');
    await decide(rig, tournament, names);
    await sees(screen, '.podium');
    assert.deepEqual(await namesIn(screen, '.podium'), names);
    await assertFitsTelevisions(screen, 'the podium');
    await assertAccessible(screen, 'a podium of long names');
    for (const [width, height] of TELEVISION_SIZES) {
      await screen.setViewportSize({ width, height });
      const cut = await screen.$$eval('.name', (all) =>
        all.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent),
      );
      assert.deepEqual(cut, []);
      const lines = await screen.$eval(
        '.podium .name',
        (name) => name.clientHeight / parseFloat(getComputedStyle(name).fontSize),
      );
      assert.ok(lines < 2, 'the champion’s eight letters are on one line');
    }
  },
);

browserTest(
  'a name that is being typed outlasts a crowd entering, and a large tournament lists its leaders until asked',
  async (rig) => {
    const { code } = await createTournament(rig.server, { mode: 'endless' });
    const phone = await rig.open(`?tournament=${code}`, { device: PHONE });
    await phone.getByLabel('Your name').fill('Ad');
    for (let number = 1; number <= 33; number++)
      await contestant(rig, {
        name: `Player ${number}`,
        key: String(number).padStart(32, 'a'),
        tournament: code,
      });
    await sees(phone, '.stage', '33 entrants');
    await phone.keyboard.type('a\n');
    await sees(phone, '.standings [aria-current]', 'Ada');
    assert.equal((await namesIn(phone, '.standings')).length, 11);
    await button(phone, 'Show everyone, and every match').click();
    await until(async () => (await namesIn(phone, '.standings')).length === 34);
  },
);

browserTest(
  'no restart brings back someone who was withdrawn, and they can take the seat of a match that is played again',
  async (rig) => {
    const front = await rig.proxy();
    const settings = { mode: 'endless', rounds: 3, no_show_seconds: 3, break_seconds: 600 };
    const { code, order } = await createTournament(rig.server, settings);
    // As in a hidden tab, the page gets no frames, and so takes no seat.
    const hide = (page) => page.evaluate(() => void (window.requestAnimationFrame = () => 0));
    const phone = await rig.open(`${front.url}?tournament=${code}`, {
      name: 'Ada',
      expectedError: /WebSocket/,
    });
    await phone.getByLabel('Your name').press('Enter');
    await sees(phone, '#own-card', 'You are in');
    await hide(phone);
    await enterAll(rig, code, ['Bo']);
    const seen = () => tournamentOf(rig.server, code);
    await order('start');
    await until(async () => (await seen()).next_round_in_ms);
    await order('hold', { held: false });
    // These two keep the tournament going.
    for (const [index, name] of ['Cy', 'Di'].entries())
      await contestant(rig, { name, key: KEYS[index + 1], tournament: code });
    await until(async () => (await seen()).standings.some(({ status }) => status === 'withdrawn'));

    let news;
    phone.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => (news ??= JSON.parse(payload))),
    );
    await rig.server.stop();
    await rig.server.start();
    await until(() => news);
    assert.equal(news.you.standing.status, 'withdrawn');

    await phone.reload();
    await sees(phone, '#own-card', 'You are sitting out');
    await Promise.all([sees(phone, '#versus', 'Round 2 of 3'), order('replay', { round: 2, table: 1 })]);
  },
);

browserTest('a tournament that the server no longer has leaves “Your tournaments”', async (rig) => {
  const script = organising('BCDFGH', KEYS[0]);
  const page = await rig.open('?tournament', { script, expectedError: /status of 404/ });
  await until(async () => (await page.evaluate(() => localStorage['brickpong.tournaments.1'])) === '[]');
  await page.getByText('Your tournaments').waitFor({ state: 'detached' });
});
