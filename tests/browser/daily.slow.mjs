import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { assertAccessible } from './support/axe.mjs';
import { rankingIn, tapTwice } from './support/contests.mjs';
import { assertFitsPhones, longestName } from './support/layout.mjs';
import { button, link, ranking, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';

const SHORT_ARENA = fileURLToPath(new URL('../modes/contests', import.meta.url));

browserTest(
  'the first attempt at the daily board gives a score, a streak and a line to share',
  async ({ server, open }) => {
    const name = longestName();
    const page = await open('./', { name, device: PHONE });
    await link(page, 'Daily board').click();
    await sees(page, '#daily', 'Nobody has played it yet');
    await assertAccessible(page, 'the way into the daily board');
    await button(page, 'Play today’s board').click();
    await sees(page, '#outcome', 'That is your score for the day');
    await sees(page, '#verdict', 'You scored');
    await assertAccessible(page, 'a daily result');
    const result = await ranking(page);
    const share = await page.locator('#outcome .share').textContent();
    assert.ok(share.endsWith(` ${server.url}?daily`) && share.includes('#1 of 1'), share);

    await link(page, 'See today’s table').click();
    await sees(page, '#daily .ranking');
    assert.deepEqual(await rankingIn(page, '#daily'), result);
    assert.deepEqual(await page.locator('#daily dd').allTextContents(), [result[0][1], '1st', '1']);
    await assertFitsPhones(page, 'the daily board');
    await assertAccessible(page, 'the daily board');
    await link(page, '‹ The day before').click();
    await sees(page, '#daily', 'Nobody played that day');
    await link(page, 'Today’s board').click();
    await button(page, 'Play again, for practice').click();
    await sees(page, '#hud #practice', 'Practice');
  },
  { modes: SHORT_ARENA },
);

browserTest(
  'a double tap starts one attempt, and a result that is not saved yet is counted only once it is',
  async ({ open, proxy }) => {
    const front = await proxy();
    const page = await open(front.url, { name: 'Ada', device: PHONE });
    let save;
    await page.routeWebSocket(/ws$/, (socket) =>
      socket.connectToServer().onMessage((data) => {
        if (typeof data !== 'string' || JSON.parse(data).type !== 'game_over') return socket.send(data);
        socket.send(JSON.stringify({ ...JSON.parse(data), unsaved: true }));
        save = () => socket.send(data);
      }),
    );
    await page.goto(`${front.url}?daily`);
    await button(page, 'Play today’s board').waitFor();
    front.freeze();
    await tapTwice(button(page, 'Play today’s board'), link(page, 'Cancel'));
    front.mend();
    await sees(page, '#results', 'Not saved yet');
    assert.equal(await page.locator('#outcome [role=status]').count(), 0);
    save();
    await sees(page, '#outcome', 'That is your score for the day');
    assert.equal(await page.getByText('Not saved yet').count(), 0);
  },
  { modes: SHORT_ARENA, flags: ['--no-datagrams'] },
);
