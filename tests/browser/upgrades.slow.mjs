import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { assertFitsPhones } from './support/layout.mjs';
import { button, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { offered } from './support/run.mjs';
import { until } from './support/until.mjs';

browserTest('an offer fits every phone, goes by lot when it is late, and is in the replay', async (rig) => {
  const page = await rig.open('?run&mode=sprint', { name: 'Ada', device: PHONE });
  await sees(page, '#portrait');
  await assertFitsPhones(page, 'the start of a run');
  await assertAccessible(page, 'the start of a run');
  await button(page, 'Start the run').click();
  const first = await offered(page, 'board 2');
  await assertFitsPhones(page, 'an offer');
  await assertAccessible(page, 'an offer');
  const watcher = await rig.open(page.url().replace('?room', '?watch'));
  await sees(watcher, '#choosing', 'Ada');
  await watcher.close();

  await offered(page, 'Grump');
  assert.ok(first.includes(await page.locator('#offer .build bdi').textContent()));
  assert.match(await page.locator('#feed').textContent(), /by lot/);
  await page.keyboard.press('2');
  await sees(page, '#run-ending');
  await assertFitsPhones(page, 'the end of a run');
  await assertAccessible(page, 'the end of a run');

  const friend = await rig.open(await page.getByLabel('The link to this seed').inputValue(), { name: 'Bo' });
  await button(friend, 'Start the run').click();
  assert.deepEqual(await offered(friend, 'board 2'), first);
  await friend.close();

  const replay = await page.locator('#watch-replay').getAttribute('href');
  await page.goto(`${rig.server.url}${replay}&t=20`);
  await sees(page, '#choosing', 'Ada');
  const options = page.locator('#choosing [role=img]');
  assert.deepEqual(await options.evaluateAll((all) => all.map(({ title }) => title)), first);
});

browserTest(
  'a lone run pauses behind Back, outlasts its tab, and ends with a new one',
  async ({ server, open }) => {
    let page = await open('?run&mode=sprint', { name: 'Ada' });
    const context = page.context();
    async function reopen(address) {
      await page.close();
      page = await context.newPage();
      // A closed tab's last write lands a moment after it has gone.
      await page.goto(server.url);
      await until(() =>
        page.evaluate(() => localStorage.getItem('brickpong.lone-seats').includes('"isLeft":true')),
      );
      await page.goto(address);
    }
    await button(page, 'Start the run').click();
    const first = await offered(page, 'board 2');
    await page.evaluate(() => history.back());
    await sees(page, '#paused');
    await button(page, 'Stay').click();

    await reopen(page.url());
    await sees(page, '#scores .own', 'Ada');
    await reopen(`${server.url}?run&mode=sprint`);
    await sees(page, '#go-on');
    await assertFitsPhones(page, 'the way back into a run');
    await button(page, 'Go on with your paused run').click();
    await button(page, 'Resume').click();
    await sees(page, '#offer');
    const dealing = await page
      .locator('#offer')
      .evaluate((offer) =>
        offer.getAnimations({ subtree: true }).flatMap(({ animationName }) => animationName ?? []),
      );
    assert.deepEqual(dealing, []);
    await page.keyboard.press('2');
    await offered(page, 'Grump');
    assert.equal(await page.locator('#offer .build bdi').textContent(), first[1]);
    assert.doesNotMatch(await page.locator('#feed').textContent(), /by lot/);
    await page.keyboard.press('1');

    await sees(page, '#run-ending');
    assert.doesNotMatch(await page.locator('#results').textContent(), /Rematch|Sit out|everyone|evening/);
    await button(page, 'New run').click();
    await offered(page, 'board 2');
  },
);

browserTest('a second tab beside a lone player’s open one is a second player', async ({ open }) => {
  const page = await open('?run&mode=sprint', { name: 'Ada' });
  await button(page, 'Bring friends').click();
  await sees(page, '#lobby');
  await page.reload();
  await sees(page, '#lobby');
  const second = await page.context().newPage();
  await second.goto(page.url());
  await sees(second, '#lobby');
  await button(page, 'Report a name').waitFor();
});

browserTest('a link with a damaged seed starts nothing, and says why', async ({ open }) => {
  const page = await open('?run&seed=4294967296');
  await button(page, 'Start the run').click();
  await sees(page, '[role=alert]', 'a seed is a whole number');
});

browserTest('an author makes an upgrade in the editor, and is offered it', async ({ open }) => {
  const page = await open('?edit=sprint', { name: 'Ada' });
  await sees(page, '#upgrades', 'Hammer');
  await button(page, 'New upgrade').click();
  await page.locator(':focus').fill('Big bang');
  const made = page.locator('[data-key="run.upgrades[3]"]');
  for (const fold of ['effects', 'effects[0]'])
    await made.locator(`[data-key="run.upgrades[3].${fold}"] > summary`).click();
  await made.getByLabel('Type', { exact: true }).selectOption('burst');
  await made.getByLabel('On', { exact: true }).selectOption('break');
  await page.locator('#upgrades .upgrade', { hasText: 'Twin' }).click();
  await button(page, 'Remove Upgrade 1').click();
  await page.locator('#upgrades', { hasText: 'Twin' }).waitFor({ state: 'detached' });
  await assertAccessible(page, 'the editor of a run');
  await button(page, 'Try it').click();
  assert.ok((await offered(page, 'board 2')).includes('Big bang'));
});

browserTest('a new upgrade’s card and its name are both on the screen', async ({ open }) => {
  // The editor has two columns at the first width, and three at the second.
  for (const width of [1000, 1280]) {
    const page = await open('?edit=run', { device: { viewport: { width, height: 720 } } });
    await button(page, 'New upgrade').click();
    await sees(page, '#findings[data-checked=true]');
    for (const selector of ['#upgrades .upgrade:last-child', 'input:focus']) {
      const isSeen = await page.locator(selector).evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
      assert.ok(isSeen, `${selector} at ${width}`);
    }
  }
});

browserTest('a blank board can be made a run', async ({ open }) => {
  const page = await open('?edit');
  await page.locator('[data-key=run] > summary').click();
  await page.getByLabel('Use run').check();
  await button(page, 'Drop the levels, and make it a run').click();
  await sees(page, '#findings[data-state=ready][data-checked=true]');
  await button(page, 'New upgrade').click();
  await sees(page, '#upgrades', 'Upgrade 1');
});

browserTest('each built-in upgrade has an emblem of its own', async ({ open }) => {
  const page = await open('?edit=run');
  await sees(page, '#upgrades .emblem');
  const emblems = await page.locator('#upgrades .emblem').evaluateAll((all) => all.map((it) => it.innerHTML));
  assert.ok(emblems.length >= 16);
  assert.equal(new Set(emblems).size, emblems.length);
});
