import assert from 'node:assert/strict';
import { button, inPlay, namesIn, pressReady, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';

const plain = (text) => text.replace(/[\u2068\u2069]/g, '');
const coloursIn = (page, selector) =>
  page.$$eval(`${selector} .mark`, (marks) =>
    marks.map((mark) => getComputedStyle(mark).getPropertyValue('--seat')),
  );

browserTest('Play offers duel, doubles and arena, and remembers the choice', async ({ open }) => {
  const page = await open('./', { name: 'Ada' });
  await page.getByRole('radio', { name: /^arena/i, checked: true }).waitFor();
  assert.deepEqual(await page.locator('#quick-modes label').allTextContents(), [
    'duel1 v 1',
    'doubles2 v 2',
    'arenaall v all',
  ]);
  await page.getByRole('radio', { name: /^duel/i }).check();
  await page.reload();
  await page.getByRole('radio', { name: /^duel/i, checked: true }).waitFor();
  await button(page, 'Play').click();
  await inPlay(page);
  assert.equal(await page.locator('#mode-name').textContent(), 'duel');
  assert.equal(await page.locator('#scores li').count(), 2);
});

browserTest("a duel's room has two seats, and a third person queues", async ({ server, open, peer }) => {
  const room = await server.createRoom({ mode: 'duel', public: true });
  for (const name of ['Ada', 'Bo']) await peer({ room, name, queue: true });
  const page = await open('./', { name: 'Cy' });
  await sees(page, '#rooms li', '2/2');
  assert.equal(await page.getByRole('link', { name: `Join room ${room}` }).count(), 0);
  await page.goto(`${server.url}?room=${room}`);
  await button(page, 'Leave the queue').click();
  await button(page, 'Join the queue').waitFor();
  assert.deepEqual(await namesIn(page, '#seats'), ['Ada', 'Bo']);
});

browserTest(
  'allies are together in the lobby, the scores, the results and the replay',
  async ({ server, open, peer }) => {
    const room = await server.createRoom({ mode: 'pairs' });
    const page = await open(`?room=${room}`, { name: 'Ada' });
    await sees(page, '#seats li', 'you');
    const peers = [];
    for (const name of ['Bo', 'Cy', 'Di']) peers.push(await peer({ room, name }));
    await sees(page, '#seats li', 'Di');
    assert.deepEqual(await namesIn(page, '#seats'), ['Ada', 'Cy', 'Bo', 'Di']);
    const [ours, , theirs] = await coloursIn(page, '#seats');
    assert.notEqual(ours, theirs);

    async function showsSides(place) {
      await sees(page, place, 'Di');
      assert.deepEqual(await coloursIn(page, place), [ours, ours, theirs, theirs]);
    }
    await showsSides('#seats');
    for (const each of peers) each.send({ type: 'ready' });
    await pressReady(page);
    await showsSides('#scores');
    assert.deepEqual((await namesIn(page, '#scores')).map(plain), ['Ada & Cy', 'Bo & Di']);

    await sees(page, '#results');
    const won = peers[0].game_over.winners.includes(3);
    assert.equal(
      plain(await page.locator('#verdict').textContent()),
      won ? 'You and Cy win!' : 'Bo and Di win',
    );
    assert.deepEqual(await page.locator('#ranks .rank').allTextContents(), ['1', '1', '2', '2']);

    await page.goto(`${server.url}?replay=${peers[0].game_over.id}&t=9999`);
    await showsSides('#scores');
    await sees(page, '#ending h2', won ? /Ada.*win$/ : /Bo.*win$/);
  },
);
