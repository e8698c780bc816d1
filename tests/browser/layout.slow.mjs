import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { assertAccessible } from './support/axe.mjs';
import {
  TELEVISION_SIZES,
  assertFitsPhones,
  assertFitsTelevisions,
  layoutFaults,
  longestName,
} from './support/layout.mjs';
import { button, inPlay, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const BUILT_IN_MODES = readdirSync(new URL('../../crates/sim/modes', import.meta.url)).map((file) =>
  file.replace('.toml', ''),
);
/** Nothing here depends on what moves. */
const layoutTest = (title, body) => browserTest(title, body, { frames: 'still' });
const phone = (number) => ({ name: longestName(number), device: PHONE, script: inflateScores });

/** Gives a paused match the widest scores that play is likely to reach. */
function inflateScores() {
  const { parse } = JSON;
  let team;
  JSON.parse = (...args) => {
    const message = parse(...args);
    team ??= message?.rules?.team;
    for (const player of message?.snapshot?.players ?? []) if (player) player.score = team ? 88_888 : -888;
    return message;
  };
}

layoutTest('the layout checker finds each kind of fault', async ({ open }) => {
  const page = await open('./', { device: PHONE });
  assert.deepEqual(await layoutFaults(page), []);
  for (const [id, style, fault] of [
    ['play', 'min-height: 0; height: 40px; align-self: center', /"Play" is 40 px to touch/],
    ['open-create', 'translate: 0 -60px', /overlaps #open-create/],
    ['open-create', 'width: 60px; flex: none; white-space: nowrap', /"Create a room.*" is clipped by #open-create/],
    ['play-form', 'height: 30px; flex: none; overflow: hidden', /"Play" is clipped by #play-form/],
    ['play-form', 'position: fixed; top: calc(100% - 30px)', /"Play" is clipped by the window/],
    ['play', 'translate: 100px', /"Play" is clipped by the page/],
  ]) {
    const restyle = (style) =>
      page.$eval(`#${id}`, (element, style) => (element.style.cssText = style), style);
    await restyle(style);
    assert.match((await layoutFaults(page)).join('\n'), fault);
    await restyle('');
  }
});

layoutTest('the front page, its dialogs and the notices fit every phone', async ({ server, open, peer }) => {
  await peer({ room: await server.createRoom({ mode: 'survival', public: true }) });
  const page = await open('./', phone(0));
  await sees(page, '#rooms li', 'survival');
  await assertFitsPhones(page, 'the front page');
  for (const [name, content] of [
    ['Create a room', '#modes label'],
    ['How to play', '#help li'],
  ]) {
    await button(page, name).click();
    await sees(page, content);
    await assertFitsPhones(page, name);
    await button(page, 'Close').click();
  }
  await page.goto(`${server.url}?room=BBBBBB`);
  await sees(page, '#failure');
  await assertFitsPhones(page, 'a failure');
});

layoutTest('a crowded room fits every phone and television', async ({ server, open, peer }) => {
  const hosted = await server.createHostedRoom({ mode: 'short' });
  const { room } = hosted;
  const host = await open(`?room=${room}`, phone(0));
  await button(host, 'Add bot to seat 4').click();
  const crowd = [await peer({ room, name: longestName(1), queue: true })];
  await assertFitsPhones(host, 'a lobby with a bot and a free seat');

  for (let number = 2; number < 12; number++)
    crowd.push(await peer({ room, name: longestName(number), queue: true }));
  const screen = await open(`?watch=${room}`);
  // Three matches in turn put everyone in the tally. In the last, someone leaves and a bot takes over.
  await host.getByRole('radio', { name: 'Take turns' }).check();
  for (let match = 1; match <= 3; match++) {
    await button(host, 'Start now').click();
    if (match === 3) {
      await until(() => crowd[0].room.phase === 'playing');
      crowd.findLast(({ welcome }) => welcome.seat != null).send({ type: 'leave' });
    }
    await sees(host, '#results #series', `match ${match}`);
  }
  await sees(host, '#ranks .left');
  async function checkBoth(label) {
    await assertFitsPhones(host, label);
    await assertFitsPhones(screen, `${label}, watched`);
    await assertFitsTelevisions(screen, `${label}, on the big screen`);
  }
  await checkBoth('the results');
  await host.setViewportSize({ width: 320, height: 568 });
  const links = await host.locator('#results .links').boundingBox();
  assert.ok(links.y >= 0 && links.y + links.height <= 568, 'the links need no scrolling');

  await button(host, 'Room').click();
  await assertFitsPhones(host, 'the room’s dialog');
  await host.getByRole('button', { name: /^Kick/ }).first().click();
  await assertFitsPhones(host, 'a question');
  await button(host, 'Cancel').click();
  await host.getByRole('dialog').getByRole('button', { name: 'Change mode' }).click();
  await sees(host, '#next-modes button');
  await assertFitsPhones(host, 'the modes');
  await host.getByRole('button', { name: /^vault/i }).click();
  await sees(screen, '#lobby-mode', 'vault');
  await sees(host, '#lobby #seats');
  await checkBoth('the lobby');
});

layoutTest(
  'a match of each built-in mode fits every phone and television',
  async ({ server, open, peer }) => {
    const [player, queued, screen] = [
      await open('./', phone(0)),
      await open('./', phone(4)),
      await open('./', phone(5)),
    ];
    assert.ok(BUILT_IN_MODES.length >= 5);
    const listings = await (await fetch(`${server.url}api/modes`)).json();
    for (const mode of BUILT_IN_MODES) {
      const { seats } = listings.find(({ name }) => name === mode);
      const hosted = await server.createHostedRoom({ mode, bots: true });
      const { room } = hosted;
      const host = await peer({ ...hosted, name: longestName(1) });
      for (let number = 2; number < seats; number++) await peer({ room, name: longestName(number) });
      host.send({ type: 'set_drop_in', allowed: true });
      host.send({ type: 'start' });
      await until(() => host.view.live);
      host.send({ type: 'pause', paused: true });

      await player.goto(`${server.url}?room=${room}`);
      // The host has the most buttons.
      const { id } = await until(() => host.room.seats.find((occupant) => occupant?.name === longestName(0)));
      host.send({ type: 'make_host', id });
      await button(player, 'Resume').waitFor();
      await queued.goto(`${server.url}?room=${room}`);
      await screen.goto(`${server.url}?watch=${room}`);
      for (const [page, role] of [
        [player, 'played'],
        [queued, 'from the queue'],
        [screen, 'watched'],
      ]) {
        await sees(page, '#match', /888/);
        await assertFitsPhones(page, `${mode}, ${role}`);
      }
      await assertFitsTelevisions(screen, `${mode}, on the big screen`);

      // The countdown lasts too short a time to resize in, so its overlay is shown in the pause's place.
      await player.evaluate((description) => {
        const [paused, countdown] = ['paused', 'countdown'].map((id) => document.getElementById(id));
        const copy = countdown.cloneNode(true);
        Object.assign(copy, { id: '', hidden: false });
        copy.querySelector('#count').textContent = '3';
        copy.querySelector('#aim').textContent = description;
        paused.style.display = 'none';
        paused.after(copy);
      }, host.welcome.rules.description);
      await assertFitsPhones(player, `${mode}, counting down`);
    }
  },
);

/** The texts that end in an ellipsis, or are cut in any other way. */
const cutIn = (page, selector) =>
  page.$$eval(selector, (elements) =>
    elements
      .filter((element) => element.checkVisibility() && element.scrollWidth > element.clientWidth + 1)
      .map(({ textContent }) => textContent),
  );

layoutTest('a television shows whole names in the queue, the tally and the results', async (rig) => {
  const hosted = await rig.server.createHostedRoom({ mode: 'short' });
  const names = ['Mohammed', 'Gwendolyn', 'Maximilian', 'Wolfgang', 'Rosemary', 'Emmanuel', 'Wilhelmina'];
  const host = await rig.peer({ ...hosted, name: names[0] });
  for (const name of names.slice(1)) await rig.peer({ room: hosted.room, name, queue: true });
  const screen = await rig.open(`?watch=${hosted.room}`);
  await sees(screen, '#sidebar .chips li', 'Wilhelmina');
  host.send({ type: 'start' });
  await sees(screen, '#results');
  await sees(screen, '#sidebar .tally li', 'Maximilian');
  await assertAccessible(screen, 'the results');
  for (const [width, height] of TELEVISION_SIZES) {
    await screen.setViewportSize({ width, height });
    assert.deepEqual(await cutIn(screen, '.name'), [], `${width}x${height}`);
  }
});

browserTest('on a sideways phone a line of the feed is shown whole', async ({ server, open, peer }) => {
  const hosted = await server.createHostedRoom({ mode: 'endless' });
  const host = await peer({ ...hosted, name: 'Gwendolyn' });
  const page = await open(`?room=${hosted.room}`, { name: 'Ada', device: PHONE });
  await sees(page, '#lobby');
  host.send({ type: 'start' });
  await inPlay(page);
  await until(() => host.view.live);
  host.send({ type: 'react', reaction: 'good_game' });
  await sees(page, '#feed li', 'Good game');
  host.send({ type: 'pause', paused: true });
  await sees(page, '#paused');
  for (const [width, height] of [
    [568, 320],
    [664, 390],
    [844, 390],
  ]) {
    await page.setViewportSize({ width, height });
    assert.deepEqual([...(await cutIn(page, '#feed span')), ...(await layoutFaults(page))], []);
    const [feed, newest] = await Promise.all(
      ['#feed', '#feed li'].map((part) => page.locator(part).first().boundingBox()),
    );
    assert.ok(newest.x < feed.x + 1, `the newest line is in sight at ${width}x${height}`);
  }
});
