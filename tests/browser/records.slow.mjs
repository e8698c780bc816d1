import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { assertFitsPhones, longestName } from './support/layout.mjs';
import { button, link, namesIn, sees } from './support/page.mjs';
import { KEYS, holding, playMatch } from './support/records.mjs';
import { browserTest } from './support/rig.mjs';

const figuresIn = (page, selector) => page.locator(`${selector} dd`).allTextContents();

browserTest(
  'a private match played on the page is in My matches, and nowhere public',
  async ({ server, open }) => {
    const page = await open('?me', { name: 'Ada', expectedError: /status of 404/ });
    await sees(page, '#me', 'once you have finished one');
    await page.goto(`${server.url}?room=${await server.createRoom({ mode: 'short', bots: true })}`);
    await button(page, 'I’m ready').click();
    await sees(page, '#results');

    await page.goto(server.url);
    await link(page, 'My matches').click();
    await sees(page, '#matches .own', 'Ada');
    assert.equal(await page.locator('#form li').count(), 1);
    assert.equal((await figuresIn(page, '#totals'))[0], '1');
    await link(page, 'Public profile').click();
    await sees(page, '#profile', 'You have finished no public match');
    await page.goBack();
    await link(page, 'All matches').click();
    await sees(page, '#history', 'No public match has finished yet');
    await page.goBack();
    await page
      .locator('#matches')
      .getByRole('link', { name: /^Replay/ })
      .click();
    await sees(page, '#scores', 'Ada');
  },
);

browserTest('the history names everyone who played, filters by mode and leads to profiles', async (rig) => {
  await Promise.all([
    playMatch(rig, {
      people: [
        { name: 'Ada', key: KEYS[0] },
        { name: 'Ada', key: KEYS[1] },
        { name: 'Cy', leaves: true },
      ],
    }),
    playMatch(rig, { people: [{ name: 'Ada', key: KEYS[0] }], public: false }),
  ]);
  const page = await rig.open('?history');
  await sees(page, '#matches .left', 'Cy');
  assert.deepEqual((await namesIn(page, '#matches .line-up a')).sort(), ['Ada', 'Ada 2']);

  await page.getByRole('radio', { name: 'arena' }).check();
  await sees(page, '#history', 'No public match of arena');
  await page.getByRole('radio', { name: 'short' }).check();
  await page.reload();
  await sees(page, '#best li', /against .*Cy.* bots?/);
  assert.ok(await page.getByRole('radio', { name: 'short' }).isChecked());

  await page.locator('#matches .line-up a').first().click();
  await sees(page, '#profile #matches .own', 'Ada');
  await assertAccessible(page, 'a profile');
  assert.equal((await figuresIn(page, '.overall'))[0], '1');
  assert.equal(await page.locator('#matches > li').count(), 1);
});

browserTest('every screen of the records fits a phone, with the longest names', async (rig) => {
  const people = [0, 1, 2].map((index) => ({
    name: longestName(index),
    key: KEYS[index],
    leaves: index === 2,
  }));
  const matches = await Promise.all([playMatch(rig, { people }), playMatch(rig, { people, mode: 'shift' })]);
  const page = await rig.open('?history&mode=short', { script: holding(KEYS[0]) });
  await sees(page, '#best .points');
  await sees(page, '#matches .left');
  await assertFitsPhones(page, 'the history');
  await assertAccessible(page, 'the history');

  await link(page, 'My matches').click();
  await button(page, 'Use on another device').click();
  await sees(page, '#matches .own');
  await assertFitsPhones(page, 'My matches');
  await assertAccessible(page, 'My matches');

  await page.goto(`${rig.server.url}#key=${KEYS[1]}`);
  await button(page, 'Replace my key').waitFor();
  await assertFitsPhones(page, 'the question about a key');
  await assertAccessible(page, 'the question about a key');

  for (const { id } of matches) {
    await page.goto(`${rig.server.url}?replay=${id}&t=99`);
    await sees(page, '#ending');
    await assertFitsPhones(page, 'a replay');
  }
});

browserTest('Back from a replay finds the older matches still listed', async (rig) => {
  await Promise.all(Array.from({ length: 11 }, () => playMatch(rig, { people: [{ name: 'Ada' }] })));
  const page = await rig.open('?history');
  await button(page, 'Older matches').click();
  const oldest = page.getByRole('link', { name: /^Replay:/ }).nth(10);
  await oldest.click();
  await sees(page, '#scores', 'Ada');
  await page.goBack();
  assert.ok(await oldest.evaluate((replay) => replay.closest('li').contains(document.activeElement)));
});

browserTest(
  "quick play shows its bots' level and lets it be changed, and each level has its own best scores",
  async ({ server, open }) => {
    const page = await open('?play=blitz', { name: 'Ada' });
    await sees(page, '#level-badge', 'Level 2 bots');
    await sees(page, '#ranks', 'level 2 bot');
    const shown = async () => Number((await page.textContent('#bot-level b')).match(/level (\d+)/)[1]);
    const level = (await shown()) + 4;
    for (const name of ['Harder', 'Harder', 'Harder', 'Easier']) await button(page, name).click();
    await sees(page, '#bot-level b', new RegExp(`level ${level}$`));
    await assertFitsPhones(page, 'the results');
    await assertAccessible(page, 'the results');
    await button(page, 'Rematch').click();
    await sees(page, '#level-badge', `Level ${level} bots`);
    await sees(page, '#ranks', `level ${level} bot`);

    await page.goto(`${server.url}?history&mode=blitz`);
    await sees(page, '#best li', `against 3 level-${level} bots`);
    await page.getByRole('combobox', { name: 'Table' }).selectOption('Against 3 level-2 bots');
    await sees(page, '#best li', 'against 3 level-2 bots');
    assert.equal(await page.locator('#best li').count(), 1);
  },
);

browserTest('Easier stops at the lowest level', async ({ open }) => {
  const page = await open('?play=blitz', { name: 'Ada' });
  await sees(page, '#bot-level b');
  for (let shown; !(shown = await page.textContent('#bot-level b')).endsWith(' 1');) {
    await button(page, 'Easier').click();
    await page.locator('#bot-level b', { hasNotText: shown }).waitFor();
  }
  assert.ok(await button(page, 'Easier').isDisabled());
  assert.ok(await button(page, 'Harder').isEnabled());
});

browserTest('best scores say which mode they are for, and which matches count', async ({ open }) => {
  const page = await open('?history');
  await sees(page, 'p', 'These are for arena only');
  await sees(page, '#what-counts', 'Only public matches count');
});
