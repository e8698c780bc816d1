import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { assertAccessible } from './support/axe.mjs';
import { button, link, namesIn, sees } from './support/page.mjs';
import { playMatch } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const picture = (page) => page.$eval('#court canvas', (floor) => floor.toDataURL());

browserTest(
  'a finished match is listed, and its replay pauses, seeks, speeds up and is shared',
  async ({ server, open, peer }) => {
    const player = await peer({
      room: await server.createRoom({ mode: 'short', public: true, bots: true }),
      name: 'Ada',
    });
    player.send({ type: 'ready' });
    const { id, scores, reason } = await until(() => player.game_over);
    await until(async () => (await fetch(`${server.url}api/matches/${id}`)).ok);

    const page = await open('./');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.getByRole('link', { name: 'Replays and best scores' }).click();
    await page.getByRole('radio', { name: 'short' }).check();
    await sees(page, '#best li', 'Ada');
    await page
      .locator('#matches')
      .getByRole('link', { name: /^Replay/ })
      .click();

    await sees(page, '#ending', reason);
    const shown = await page.locator('#scores .points').allTextContents();
    assert.deepEqual(
      shown,
      scores.map((score) => String(score).replace('-', '−')),
    );
    await assertAccessible(page, 'a replay');
    const lastPicture = await picture(page);

    const slider = page.getByRole('slider');
    await slider.fill('0');
    await sees(page, '#replay-time', '0:00 / 0:06');
    assert.deepEqual(await page.locator('#scores .points').allTextContents(), ['0', '0', '0', '0']);
    assert.notEqual(await picture(page), lastPicture);
    await page.keyboard.press('ArrowRight');
    await sees(page, '#replay-time', '0:05 / 0:06');
    await button(page, 'Copy link').click();
    await button(page, 'Copied').waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), `${server.url}?replay=${id}&t=5`);

    await link(page, 'Leave').click();
    await sees(page, '#history label:has(:checked)', 'short');

    // The page's clock is the test's from here, so that a speed can be told exactly.
    await page.clock.install();
    await page.goto(`${server.url}?replay=${id}&t=5`);
    await sees(page, '#ending');
    await page.clock.pauseAt(Date.now() + 600_000);
    await slider.fill('1');
    await until(async () => {
      await page.clock.runFor(20);
      return (await page.locator('#replay-time').textContent()).startsWith('0:01');
    });
    await page.locator('#speed').dispatchEvent('click');
    for (const wanted of [3, 3]) {
      await page.locator('#toggle').dispatchEvent('click');
      await page.clock.runFor(1000);
      const seconds = Number(await slider.inputValue());
      assert.ok(
        Math.abs(seconds - wanted) < 0.1,
        `one second at double speed, then a pause, led from 1 s to ${seconds} s`,
      );
    }
  },
);

browserTest(
  'on the narrowest phone a tap seeks, the slider has marks, and names are those of the moment',
  async (rig) => {
    const people = [{ name: 'Ada', renames: 'Bo' }, { name: 'Bo' }];
    const { id, ticks } = await playMatch(rig, { people, mode: 'eventful' });
    const page = await rig.open(`?replay=${id}&t=99`, {
      device: { ...PHONE, viewport: { width: 320, height: 568 } },
    });
    await sees(page, '#ending');
    const names = async () => (await namesIn(page, '#scores :is(.seat-0, .seat-2)')).join();
    assert.equal(await names(), 'Bo,Bo 2');

    for (const kind of ['goal', 'power-up']) await sees(page, `#highlights .${kind}`);

    const { x, y, width, height } = await page.locator('#highlights').boundingBox();
    await page.touchscreen.tap(x + width * 0.1, y + height / 2);
    await sees(page, '#replay-time', `0:00 / 0:0${Math.floor(ticks / 120)}`);
    await until(async () => (await names()) === 'Ada,Bo');
    await button(page, 'Play').tap();
    await sees(page, '#ending');
    // A replay that was opened by its link has no list to go back to.
    await link(page, 'Leave').tap();
    await sees(page, '#history');
  },
);

browserTest('a replay opens from a file, and any other file is told to be none', async ({ open }) => {
  const page = await open('?history');
  await link(page, 'Open a replay file').click();
  async function choose(file) {
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(page, 'Choose a file').click(),
    ]);
    await chooser.setFiles(file);
  }
  await choose({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Buy bricks.') });
  await sees(page, '#replay-file .error', 'That is not a replay.');
  await assertAccessible(page, 'opening a replay file');

  await choose(fileURLToPath(new URL('../fixtures/stored/0.1.1/sprint.replay', import.meta.url)));
  await sees(page, '#ending');
  assert.equal(await page.locator('#share').count(), 0, 'there is no link to copy');
});
