import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { contestant, rankingIn } from './support/contests.mjs';
import { assertFitsPhones, longestName } from './support/layout.mjs';
import { button, inPlay, link, sees } from './support/page.mjs';
import { KEYS } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest(
  'a player waits against bots, wins a ranked duel, and sees the rating everywhere',
  async (rig) => {
    const page = await rig.open('./', { name: 'Ada', device: PHONE });
    await link(page, 'Ranked').click();
    await sees(page, '#ranked', 'Nobody has a rating yet');
    await button(page, 'Find a match').click();
    await sees(page, '#search', 'Nobody else is waiting');
    await assertAccessible(page, 'the search');
    await button(page, 'Play bots meanwhile').click();
    await inPlay(page);
    await sees(page, '#match', 'Still looking');

    const rival = await contestant(rig, { name: longestName(), key: KEYS[1], ranked: true });
    await sees(page, '#versus', longestName());
    const seat = await rival.play();
    await inPlay(page);
    await page.reload();
    await sees(page, '#scores .own', 'Ada');
    // A bot steered during the reload, and that must not be most of the match.
    const elapsed = () => seat.view.snapshot.meters.elapsed;
    const reloadedAt = elapsed();
    await until(() => elapsed() > 2 * reloadedAt);
    seat.send({ type: 'leave' });
    await sees(page, '#rating-change .good');

    const { changes } = await (
      await fetch(
        `${rig.server.url}api/matches/${await page.locator('#results').getAttribute('data-match')}/ratings`,
      )
    ).json();
    const [won, lost] = changes.toSorted((a, b) => b.after - a.after);
    assert.deepEqual(await page.locator('#rating-change b').allTextContents(), [
      `${won.after}?`,
      `+${won.after - won.before}`,
    ]);
    await assertFitsPhones(page, 'the results of a ranked match');
    await assertAccessible(page, 'the results of a ranked match');

    await link(page, 'Leaderboard').click();
    await sees(page, '#leaderboard [aria-current=true]', 'Ada');
    assert.deepEqual(await rankingIn(page, '#leaderboard'), [
      ['Ada', `${won.after}?`],
      [longestName(), `${lost.after}?`],
    ]);
    await assertFitsPhones(page, 'the leaderboard');
    await assertAccessible(page, 'the leaderboard');
    await link(page, 'Ada').click();
    await page.getByRole('img', { name: `From ${won.before} to ${won.after} in 1 match` }).waitFor();

    await page.goto(`${rig.server.url}?ranked=duel`);
    await (await contestant(rig, { name: 'Cy', key: KEYS[2], ranked: true })).play();
    await inPlay(page);
    await link(page, 'Leave').click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Leave' }).click();
    await sees(page, '#ranked .rating-chart');
    await assertAccessible(page, 'the way into ranked play');
  },
);

browserTest(
  'a link that searches at once asks someone with no name for one first, and keeps its mode',
  async ({ open }) => {
    const page = await open('?ranked=arena');
    await page.getByLabel('Your name').fill('Ada');
    await button(page, 'Find a match').click();
    await sees(page, '#search', 'Ranked arena');
  },
);
