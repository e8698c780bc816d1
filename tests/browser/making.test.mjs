// The editor, a shared mode's page and the replay, in every browser.

import assert from 'node:assert/strict';
import { choose, contentsOf, drag, verdictIs } from './support/editor.mjs';
import { button, link, ranking, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest(
  'a board is drawn, kept, shared and played, and its replay is watched',
  async ({ open, server }) => {
    const page = await open('?edit=short', { name: 'Ada' });
    await verdictIs(page, /Ready|Playable/);
    await page.getByLabel('Name', { exact: true }).fill('Stripe');
    await choose(page, 'Brick 7');
    await drag(page, [4, 2], [4, 12]);
    await drag(page, [9, 9]);
    await page.keyboard.press('Control+z');
    await page.reload();
    assert.deepEqual(
      [await contentsOf(page, 4, 7), await contentsOf(page, 9, 9)],
      ['brick, 7 hits', 'empty'],
    );

    await button(page, 'Share').click();
    await link(page, 'Play it with friends').click();
    await sees(page, '#mode-pictures canvas');
    await button(page, 'Play now').click();
    const [, points] = (await ranking(page)).find(([name]) => name === 'Ada');
    const address = new URL(await link(page, 'Replay').getAttribute('href'), server.url);
    await until(
      async () => (await fetch(`${server.url}api/matches/${address.searchParams.get('replay')}`)).ok,
    );

    await page.goto(address.href);
    await sees(page, '#match', 'Stripe');
    await sees(page, '#ending');
    await sees(page, '#scores li:has-text("Ada") .points', points);
    await page.keyboard.press('ArrowLeft');
    await button(page, 'Play').waitFor();
  },
);
