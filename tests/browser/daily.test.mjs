import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { rankingIn } from './support/contests.mjs';
import { assertFitsPhones, longestName } from './support/layout.mjs';
import { button, link, ranking, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';

const SHORT_ARENA = fileURLToPath(new URL('../modes/contests', import.meta.url));

browserTest(
  'the first finished attempt at the daily board gives a score, a streak and a line to share',
  async ({ server, open }) => {
    const name = longestName();
    const page = await open('./', { name, device: PHONE });
    await link(page, 'Daily board').click();
    await sees(page, '#daily', 'Nobody has finished it yet');
    await button(page, 'Play today’s board').click();
    await sees(page, '#outcome', 'That is your score for the day');
    await sees(page, '#verdict', 'You scored');
    const result = await ranking(page);
    const share = await page.locator('#outcome .share').textContent();
    assert.ok(share.endsWith(` ${server.url}?daily`) && share.includes('#1 of 1'), share);

    await link(page, 'See today’s table').click();
    await sees(page, '#daily .ranking');
    assert.deepEqual(await rankingIn(page, '#daily'), result);
    assert.deepEqual(await page.locator('#daily dd').allTextContents(), [result[0][1], '1st', '1']);
    await assertFitsPhones(page, 'the daily board');
    await link(page, '‹ The day before').click();
    await sees(page, '#daily', 'Nobody played that day');
  },
  { modes: SHORT_ARENA },
);
