import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { assertAccessible } from './support/axe.mjs';
import { act, goTo, openConsole, row } from './support/console.mjs';
import { contestant, rankingIn } from './support/contests.mjs';
import { assertFitsPhones, longestName } from './support/layout.mjs';
import { button, inPlay, link, sees } from './support/page.mjs';
import { KEYS } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const SHORT_DUEL = fileURLToPath(new URL('../modes/contests', import.meta.url));

browserTest(
  'a player waits against bots, gains nothing by a walkover, and searches again when nobody plays',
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
    await sees(page, '#rating-change', 'left before they had played');
    assert.equal(await page.locator('#rating-change .rating').textContent(), '1500?');
    await assertFitsPhones(page, 'the results of a ranked match');
    await assertAccessible(page, 'the results of a ranked match');

    await link(page, 'Find another match').click();
    (await (await contestant(rig, { name: 'Cy', key: KEYS[2], ranked: true })).play()).send({
      type: 'leave',
    });
    await sees(page, 'body', 'You are first in the queue');
    await sees(page, '#search', 'Nobody else is waiting');

    await (await contestant(rig, { name: 'Di', key: 'd'.repeat(32), ranked: true })).play();
    await inPlay(page);
    await link(page, 'Leave').click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Leave' }).click();
    await sees(page, '#ranked .rating-chart');
    await assertAccessible(page, 'the way into ranked play');
  },
);

browserTest(
  'a duel that is played gives a rating, which is the same everywhere until the console resets it',
  async (rig) => {
    const page = await rig.open('?ranked=duel', { name: 'Ada', device: PHONE });
    await (await contestant(rig, { name: longestName(), key: KEYS[1], ranked: true })).play();
    await sees(page, '#rating-change', 'Your rating is provisional');
    const { players } = await (await fetch(`${rig.server.url}api/leaderboard`)).json();
    const { rating } = players.find(({ name }) => name === 'Ada');
    assert.equal(await page.locator('#rating-change .rating').textContent(), `${rating}?`);

    await link(page, 'Leaderboard').click();
    await sees(page, '#leaderboard [aria-current=true]', 'Ada');
    assert.deepEqual(
      await rankingIn(page, '#leaderboard'),
      players.map((each) => [each.name, `${each.rating}?`]),
    );
    await assertFitsPhones(page, 'the leaderboard');
    await assertAccessible(page, 'the leaderboard');
    await link(page, 'Ada').click();
    await page.getByRole('img', { name: `From 1500 to ${rating} in 1 match` }).waitFor();

    const desk = await openConsole(rig, rig.server.consoleUrl);
    await goTo(desk, 'Players');
    await desk.getByLabel('Search').fill('Ada');
    await link(desk, 'Ada').click();
    await act(desk, row(desk, `${rating}?`), 'Reset');
    await sees(desk, 'main', 'They have no rating');
  },
  { modes: SHORT_DUEL, hasConsole: true },
);

browserTest(
  'a person challenges a waiting bot, which is marked from the ladder to the replay and in the console',
  async (rig) => {
    const page = await rig.open('?ranked', { name: 'Ada', device: PHONE });
    await link(page, 'Bots').click();
    await sees(page, '#bots', 'No bot is waiting');
    const bot = await contestant(rig, { name: 'Rusty', key: KEYS[1], ranked: true, bot: true });
    await sees(page, '#waiting-bots', '[BOT] Rusty');
    await assertFitsPhones(page, 'the ladder of bots');
    await assertAccessible(page, 'the ladder of bots');
    await button(page, 'Challenge Rusty').click();
    await sees(page, '#versus', '[BOT] Rusty');
    const seat = await bot.play();
    const screen = await rig.open(`?watch=${seat.welcome.room}`);
    await sees(screen, 'main', '[BOT] Rusty');
    await sees(page, '#results', '[BOT] Rusty');
    await link(page, 'Back to the bots').click();
    await sees(page, '#bots', 'No bot has a rating yet');

    await sees(await rig.open(`?replay=${seat.game_over.id}`), '#scores', '[BOT] Rusty');
    await page.goto(`${rig.server.url}?me`);
    await sees(page, '#matches', '[BOT] Rusty');
    const desk = await openConsole(rig, rig.server.consoleUrl);
    await goTo(desk, 'Players');
    await desk.getByLabel('Search').fill('Rusty');
    await link(desk, '[BOT] Rusty').click();
    await sees(desk, 'h1', '[BOT] Rusty');
  },
  { modes: SHORT_DUEL, hasConsole: true },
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
