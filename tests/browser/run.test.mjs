import assert from 'node:assert/strict';
import { button, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { offered } from './support/run.mjs';

browserTest(
  'a run is played from its link, by key and by touch, through a reload',
  async ({ server, open }) => {
    const link = '?run&seed=7&mode=sprint';
    const page = await open(link, { name: 'Ada', device: PHONE });
    await button(page, 'Start the run').click();
    const first = await offered(page, 'board 2 of 3');
    assert.deepEqual([...first].sort(), ['<b>Spark</b>', 'Hammer', 'Twin']);
    await sees(page, '#offer .price', 'a tenth shorter');

    await page.reload();
    assert.deepEqual(await offered(page, 'board 2 of 3'), first);
    // A smash that comes late takes no card, and a second choice changes nothing.
    for (const key of ['Space', 'ArrowRight', 'Space', '1']) await page.keyboard.press(key);

    const second = await offered(page, 'boss: Grump');
    assert.deepEqual(await page.locator('#offer .build bdi').allTextContents(), [first[2]]);
    const other = second.findIndex((name) => name !== first[2]);
    await page.locator('#offer .upgrade').nth(other).tap();

    await sees(page, '#verdict', 'Run complete!');
    await sees(page, '#run-ending', '3 of 3 boards cleared');
    assert.deepEqual(await page.locator('#run-ending .build bdi').allTextContents(), [
      first[2],
      second[other],
    ]);
    assert.equal(await page.getByLabel('The link to this seed').inputValue(), server.url + link);
  },
);
