import assert from 'node:assert/strict';
import { button, inPlay, leaveMatch, pressReady, ranking, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest(
  'two players go from an invite link through a match to a rematch',
  async ({ open, peer }) => {
    const ada = await open('./');
    await ada.getByLabel('Your name').fill('Ada');
    await button(ada, 'Create a room').click();
    await ada.getByRole('radio', { name: /^short/i }).check();
    await button(ada, 'Create').click();
    await sees(ada, '#seats li', 'host');
    await until(() => ada.$eval('#invitation .qr', (image) => image.naturalWidth > 0));
    const invite = await ada.getByLabel('Invite link', { exact: true }).inputValue();

    const bo = await open(invite);
    await bo.getByLabel('Your name').fill('Bo');
    assert.equal(await button(bo, 'Join').count(), 1);
    await bo.keyboard.press('Enter');
    await pressReady(bo);
    await sees(ada, '#seats li:has(.set)', 'Bo');
    const watcher = await peer({ room: new URL(invite).searchParams.get('room'), spectate: true });
    await pressReady(ada);

    // The keys go down in the countdown, so that a slow machine cannot miss the short match.
    for (const [page, key] of [
      [ada, 'ArrowLeft'],
      [bo, 'KeyD'],
    ]) {
      await sees(page, '#match');
      await page.keyboard.down(key);
    }
    const [seenByAda, seenByBo] = [await ranking(ada), await ranking(bo)];
    const speeds = (seat) =>
      watcher.updates
        .filter((each) => each.type === 'paddle' && each.seat === seat)
        .map(({ velocity }) => velocity);
    assert.ok(
      speeds(0).some((speed) => speed > 0),
      "Ada's paddle went to her left",
    );
    assert.ok(
      speeds(2).some((speed) => speed > 0),
      "Bo's paddle went to his right",
    );
    const { scores, winners } = watcher.game_over;
    const written = (score) => String(score).replace('-', '−');
    assert.deepEqual(Object.fromEntries(seenByAda), { Ada: written(scores[0]), Bo: written(scores[2]) });
    assert.deepEqual(seenByBo, seenByAda);
    await sees(bo, `#ranks .winner.seat-${winners[0]}`);
    await sees(bo, '#results .tally li:first-child', '1 win');

    const poster = () => bo.locator('#poster:not([hidden]) canvas').evaluate((canvas) => canvas.toDataURL());
    const drawn = await poster();
    await bo.reload();
    assert.ok((await poster()) === drawn, 'the poster outlasts a reload');

    await button(ada, 'Rematch').click();
    await sees(bo, '#next-players .seat-0', 'Ready ✓');
    await button(bo, 'Rematch').click();
    await inPlay(ada);
    await sees(ada, '#results #series', 'match 2');
  },
  { countdown: '3s' },
);

browserTest(
  'Play leads straight to a match against bots, under a name that is remembered',
  async ({ open }) => {
    const script = () => {
      window.screens = new Set();
      new MutationObserver(() => window.screens.add(document.body.dataset.screen)).observe(document, {
        subtree: true,
        attributeFilter: ['data-screen'],
      });
    };
    const page = await open('./', { script });
    await page.getByLabel('Your name').fill('Zoë');
    await button(page, 'Play').click();
    await inPlay(page);
    await sees(page, '#scores .own', 'Zoë');
    await sees(page, '#ping', /\d+ ms/);
    assert.equal(await page.locator('#scores li small', { hasText: 'bot' }).count(), 3);
    assert.deepEqual(await page.evaluate(() => [...window.screens]), ['home', 'waiting', 'match']);

    await leaveMatch(page);
    await page.reload();
    assert.equal(await page.getByLabel('Your name').inputValue(), 'Zoë');
  },
  { frames: 'display' },
);

browserTest(
  'a spectator sees the join code, the match and its result, and has no seat',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'short', public: true, bots: true });
    const player = await peer({ room, name: 'Ada' });
    const page = await open('./');
    await page.getByRole('link', { name: `Watch room ${room}` }).click();
    await sees(page, '#join-card .local-only', '--lan');
    assert.equal(await page.locator('#lobby .watching').textContent(), '', 'it does not count itself');
    await peer({ room, spectate: true });
    await sees(page, '#lobby .watching', '1 watching');
    assert.equal(await button(page, 'I’m ready').count(), 0);

    player.send({ type: 'ready' });
    await sees(page, '#join-card .code', room);
    await sees(page, '#scores li', 'Ada');
    assert.equal(await page.locator('#scores .own').count(), 0);
    assert.equal((await ranking(page)).length, 4);
    await sees(page, '#reason', player.game_over.reason);
  },
);

browserTest("a team mode's gauges, targets and events are all shown", async ({ server, open }) => {
  const room = await server.createRoom({ mode: 'shift', seed: 1, bots: true });
  const page = await open(`?room=${room}`, { name: 'Ada' });
  // What passes quickly is recorded in the page, so that a slow test misses none of it.
  await page.evaluate(() => {
    window.shown = new Set();
    new MutationObserver(() => {
      for (const part of document.querySelectorAll('.gauge:not([hidden]), #feed li'))
        window.shown.add(part.textContent);
    }).observe(document.body, { subtree: true, childList: true });
  });
  await pressReady(page);
  await sees(page, '#results #verdict', 'The team wins!');

  const shown = await page.evaluate(() => [...window.shown]);
  const expected = [
    /^Time left0:0[1-4]$/,
    /^Played0:0[1-9]$/,
    /^Team score[1-9]/,
    /^Lives8\d ♥.?$/,
    /^Clock6:0[1-9]$/,
    /^Morale9\d$/,
    /^Backlog\d+ \/ 200$/,
    /^LevelCellar$/,
    /^Break a keyDone$/,
    /^Done: Break a key$/,
    /^Level: Cellar$/,
    /^Time ran out/,
    /^8\d lives left$/,
  ];
  assert.deepEqual(
    expected.filter((pattern) => !shown.some((text) => pattern.test(text))),
    [],
    shown.join('\n'),
  );
});
