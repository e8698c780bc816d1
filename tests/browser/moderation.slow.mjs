// Finding and removing what players have left behind. console.slow.mjs has the live rooms.

import assert from 'node:assert/strict';
import { assertAccessible } from './support/axe.mjs';
import { act, adminPost, goTo, openConsole, openRoom, row } from './support/console.mjs';
import { contestant, createTournament } from './support/contests.mjs';
import { layoutFaults } from './support/layout.mjs';
import { button, link, sees } from './support/page.mjs';
import { holding, KEYS, playMatch } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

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
    await link(page, title).click();
    assert.equal(
      await link(page, 'Open in the game').evaluate(({ href }) => href),
      `${server.url}?mode=${id}`,
    );
    await page.goBack();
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

browserTest(
  'players and shared modes go by their names on every page, and a reported board has its picture',
  async (rig) => {
    const { server } = rig;
    const post = async (path, key, body) => {
      const headers = { authorization: `Bearer ${key}` };
      return (await fetch(`${server.url}api/${path}`, { method: 'POST', headers, body })).json();
    };
    const source =
      'name = "Maze"\n[timer]\nseconds = 3\non_expire = "end"\n[[levels]]\nmap = "3.3\\n333\\n3.3"';
    const { id: mode } = await post('modes', KEYS[0], source);
    const { participants } = await playMatch(rig, { mode, people: [{ name: 'Author', key: KEYS[0] }] });
    await post('reports', KEYS[1], JSON.stringify({ mode, note: 'Spells a word' }));
    // A script gives only an id, and Pest has finished no match, so has no name on record.
    await adminPost(server, 'bans', { player: participants.find(({ bot }) => !bot).player });
    await adminPost(server, `modes/${mode}/feature`, {});
    const room = await server.createRoom({ mode });
    await rig.peer({ room, name: 'Pest', key: KEYS[2] });
    await rig.peer({ room, name: 'Bo', key: KEYS[1] });
    const page = await openConsole(rig, `${server.consoleUrl}#room?code=${room}`);
    await sees(page, '.facts', 'Maze');
    await act(page, row(page, 'Bo'), 'Reset name');
    await act(page, row(page, 'Pest'), 'Ban');

    for (const [name, links] of Object.entries({
      Rooms: ['Maze'],
      Bans: ['Author', 'Pest'],
      'Reset names': ['Bo'],
      Matches: ['Maze', 'Author'],
      Scores: [],
      'Shared modes': ['Maze', 'Author'],
      'Audit log': ['Maze', 'Author', 'Pest', 'Bo'],
      Players: [],
      Announcement: [],
      Reports: ['Maze', 'Author', 'The board of Maze'],
    })) {
      await goTo(page, name);
      for (const text of links) await link(page, text).first().waitFor();
      await assertAccessible(page, name);
    }
    const colours = (canvas) =>
      new Set(
        new Uint32Array(canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.buffer),
      ).size;
    await until(async () => (await page.$eval('.thumbnail canvas', colours)) > 4);
    await link(page, 'The board of Maze').click();
    await sees(page, '#page', `add ?mode=${mode} to the game’s address`);
    await assertAccessible(page, 'a shared mode in the console');
    await link(page, 'Author').click();
    await link(page, 'Their matches').waitFor();
    await sees(page, 'h1', 'Author');
    await assertAccessible(page, 'a player in the console');
  },
  { hasConsole: 'apart' },
);

browserTest(
  'an operator finds a tournament by its link and deletes it, and its entrant and its big screen are told',
  async (rig) => {
    const { server } = rig;
    const expectedError = /status of 404/;
    await createTournament(server, { name: 'Office cup' });
    const { code, order } = await createTournament(server, { mode: 'endless', name: '<b>Rude</b>' });
    const entrant = await rig.open(`?tournament=${code}`, { name: 'Ada', expectedError });
    await button(entrant, 'Enter').click();
    await sees(entrant, '#own-card', 'You are in');
    await contestant(rig, { name: 'Bo', key: KEYS[1], tournament: code });
    await order('start');
    await sees(entrant, '#versus', 'Bo');
    const screen = await rig.open(`?tournament=${code}&screen`, { expectedError });
    await sees(screen, '.table-card', 'Bo');

    const page = await openConsole(rig, server.consoleUrl);
    await goTo(page, 'Tournaments');
    await row(page, '<b>Rude</b>').getByText('1 table playing').waitFor();
    await assertAccessible(page, 'the list of tournaments');
    await page.getByLabel('Search').fill(`${server.url}?tournament=${code}`);
    await row(page, 'Office cup').waitFor({ state: 'detached' });
    await act(page, row(page, code), 'Delete');
    await sees(page, '.table', 'Nothing matches');
    for (const told of [entrant, screen]) await sees(told, '#failure', 'No such tournament');
    await goTo(page, 'Audit log');
    await sees(page, 'tbody', `<b>Rude</b> (${code})`);
  },
  { hasConsole: true },
);

browserTest(
  'a name that is reset leaves a results screen that is open',
  async (rig) => {
    const room = await rig.server.createRoom({ mode: 'short' });
    const rude = await rig.peer({ room, name: 'Rude', key: KEYS[1] });
    const watcher = await rig.open(`?watch=${room}`);
    rude.send({ type: 'start' });
    await sees(watcher, '#results', 'Rude');
    const page = await openConsole(rig, `${rig.server.consoleUrl}#room?code=${room}`);
    await act(page, row(page, 'Rude'), 'Reset name');
    await sees(watcher, '#results', /Player \w{4}/);
    assert.doesNotMatch(await watcher.locator('body').innerText(), /Rude/);
  },
  { hasConsole: true },
);
