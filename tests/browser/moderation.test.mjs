// Finding and removing what players have left behind. console.test.mjs has the live rooms.

import assert from 'node:assert/strict';
import { act, goTo, openConsole, openRoom, row } from './support/console.mjs';
import { layoutFaults } from './support/layout.mjs';
import { button, link, sees } from './support/page.mjs';
import { holding, KEYS, playMatch } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';

browserTest(
  'a name is reported from its profile, and an operator on a phone removes its score and its match',
  async (rig) => {
    const { server } = rig;
    const { id, participants } = await playMatch(rig, { people: [{ name: 'Rude', key: KEYS[0] }] });
    const { player } = participants.find(({ name }) => name === 'Rude');
    const visitor = await rig.open(`?player=${player}`);
    await button(visitor, 'Report this name').click();
    await button(visitor, 'Send the report').click();
    await sees(visitor, '#toasts p', 'Reported');

    const page = await openConsole(rig, server.consoleUrl, { device: PHONE, expectedError: /status of 404/ });
    await goTo(page, 'Reports');
    await act(page, row(page, 'Rude'), 'Dismiss');
    await sees(page, '.table', 'Nothing is reported');

    await goTo(page, 'Scores');
    await link(page, 'short').click();
    await act(page, row(page, 'Rude'), 'Remove');
    await sees(page, '.table', 'This mode has no score');

    await goTo(page, 'Players');
    await page.keyboard.type('/rud');
    await link(page, 'Rude').click();
    await act(page, page, 'Ban');
    await goTo(page, 'Bans');
    await link(page, 'Rude').click();
    await link(page, 'Their matches').click();
    await row(page, id).waitFor();
    await page.getByLabel('Search').fill('duel');
    await sees(page, '.table', 'Nothing matches');
    await page.getByLabel('Search').fill(`${server.url}?replay=${id}`);
    await row(page, id).waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390), 'nothing is too wide');
    await act(page, row(page, id), 'Remove');
    await sees(page, '.table', 'Nothing matches');
    assert.equal((await fetch(`${server.url}api/matches/${id}`)).status, 404);
  },
  { hasConsole: true },
);

browserTest(
  'a shared mode is featured on the front page, reported from its own, and removed',
  async (rig) => {
    const { server } = rig;
    const title = '<b>Maze</b>';
    const shared = {
      method: 'POST',
      headers: { authorization: `Bearer ${KEYS[0]}` },
      body: `name = "${title}"`,
    };
    const { id } = await (await fetch(`${server.url}api/modes`, shared)).json();
    const page = await openConsole(rig, server.consoleUrl);
    await goTo(page, 'Shared modes');
    await act(page, row(page, id), 'Feature');
    await row(page, id).getByText('featured').waitFor();

    const visitor = await rig.open('./', { device: { ...PHONE, viewport: { width: 320, height: 568 } } });
    await link(visitor, title).waitFor();
    assert.deepEqual(await layoutFaults(visitor), []);
    await link(visitor, title).click();
    await button(visitor, 'Report this mode').click();
    await button(visitor, 'Send the report').click();
    await sees(visitor, '#toasts p', 'Reported');

    await goTo(page, 'Reports');
    await act(page, row(page, title), 'Remove mode');
    await sees(page, '.table', 'Nothing is reported');
    await goTo(page, 'Shared modes');
    await sees(page, '.table', 'No mode is shared');
    await visitor.goto(server.url);
    await sees(visitor, '#quick-modes label');
    assert.equal(await visitor.locator('#featured').isVisible(), false);
  },
  { hasConsole: true },
);

browserTest(
  'equal names are numbered for the operator, and a player whose name is reset is told why a new one is refused',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'endless' });
    await rig.peer({ room, name: 'Rude', key: KEYS[1] });
    const player = await rig.open(`?room=${room}`, { name: 'Rude', script: holding(KEYS[0]) });
    await sees(player, '#seats .name', 'Rude 2');
    const page = await openConsole(rig, rig.server.consoleUrl);
    await openRoom(page, room, room);
    await act(page, row(page, 'Rude 2'), 'Reset name');
    await sees(player, '#seats .name', /^Player \w+$/);

    await button(player, 'Rename').click();
    await sees(player, '#toasts p', 'your name already');
    await player.getByLabel('You are shown as').fill('Ruder');
    await button(player, 'Rename').click();
    await sees(player, '#toasts p', 'An operator has reset your name');
  },
  { hasConsole: true },
);
