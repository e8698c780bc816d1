import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { assertAccessible } from './support/axe.mjs';
import { cell, choose, contentsOf, drag, middleOf, openTab, verdictIs } from './support/editor.mjs';
import { assertFits } from './support/layout.mjs';
import { button, inPlay, link, namesIn, pressAndConfirm, sees } from './support/page.mjs';
import { browserTest, PHONE } from './support/rig.mjs';
import { until } from './support/until.mjs';

const TITLE = '<b>Keep</b> & "Co"';
const SMALLEST_PHONE = [[320, 568]];

const importFile = (page, name, contents) =>
  page.setInputFiles('[type=file]', { name, mimeType: 'text/plain', buffer: Buffer.from(contents) });

/** Gives the file's name and its text. */
async function download(page) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  return [file.suggestedFilename(), await readFile(await file.path(), 'utf8')];
}

/** Presses the mouse on a control, and lets go only after `meanwhile`. */
async function pressWhile(page, control, meanwhile) {
  await control.hover();
  await page.mouse.down();
  await meanwhile();
  await page.mouse.up();
}

const sourceOf = (page) => page.locator('#source').inputValue();

browserTest(
  'a board with a gate is drawn, mended, tried, shared, and played from a second browser',
  async ({ open }) => {
    const ada = await open('./', { name: 'Ada', expectedError: /status of 404/ });
    const chunks = () =>
      ada.evaluate(
        () => performance.getEntriesByType('resource').filter(({ name }) => name.includes('/chunks/')).length,
      );
    await sees(ada, '#home');
    assert.equal(await chunks(), 0);
    assert.doesNotMatch(await ada.content(), /Break the keys to open the gate/);
    await link(ada, 'Draw a board').click();
    await verdictIs(ada, 'Paint some bricks');
    assert.equal(await chunks(), 1);

    await ada.getByLabel('Name', { exact: true }).fill(TITLE);
    await choose(ada, 'Eight-way');
    await drag(ada, [7, 7]);
    await choose(ada, 'Gate');
    await drag(ada, [5, 5], [5, 9]);
    await verdictIs(ada, 'to mend');
    assert.match(await contentsOf(ada, 10, 7), /^gate.*Fault: This gate needs a key/);
    await button(ada, 'Share').click();
    await sees(ada, '#first-finding', /Mend this first.*This gate needs a key/);
    await sees(ada, '#cells [data-finding=fault]:focus');
    assert.equal(await ada.locator('#toasts p').count(), 0);
    await assertAccessible(ada, 'the editor, with a fault');
    await choose(ada, 'Key');
    await drag(ada, [2, 7]);
    await verdictIs(ada, 'Ready to play');
    assert.equal(await ada.locator('#cells [data-finding=fault]').count(), 0);

    await openTab(ada, 'How does it play?');
    await sees(ada, '#simulation .heat canvas');
    assert.equal(await ada.locator('.shares li').count(), 4);
    await assertAccessible(ada, 'the simulation');
    await button(ada, 'Try it').click();
    await sees(ada, '#mode-name', TITLE);
    await link(ada, 'Leave').click();
    await button(ada, 'Share').click();
    const address = await ada.locator('#mode-link').inputValue();
    await until(() => ada.$eval('.link-card .qr', (image) => image.naturalWidth));
    await assertAccessible(ada, 'Share');

    const bo = await open(address, { name: 'Bo', device: PHONE, expectedError: /status of 404/ });
    await sees(bo, '#mode-pictures canvas');
    assert.equal(await bo.locator('#shared-mode h1').textContent(), TITLE);
    await assertFits(bo, 'a shared mode', SMALLEST_PHONE, [100, 200]);
    await assertAccessible(bo, 'a shared mode');
    await link(ada, 'Play it with friends').click();
    for (const page of [ada, bo]) await button(page, 'Play now').click();
    await inPlay(bo);
    await sees(bo, '#match', 'Break the keys');
    await until(
      async () => (await namesIn(bo, '#scores')).filter((name) => /Ada|Bo/.test(name)).length === 2,
    );

    await bo.goto('about:blank');
    await ada.goto(new URL('?edit', address).href);
    await button(ada, 'Open').click();
    await sees(ada, 'dialog .modes button');
    await assertAccessible(ada, 'Open');
    await pressAndConfirm(ada, `Withdraw: ${TITLE}`, 'Withdraw');
    await sees(ada, 'dialog', 'None yet');
    await bo.goto(address);
    await sees(bo, '#shared-mode', 'withdrawn');
    await assertAccessible(bo, 'a withdrawn mode');
  },
);

browserTest(
  'a small phone paints by touch and by keyboard, and keeps its drafts',
  async ({ open, server }) => {
    const page = await open('?edit', { device: { ...PHONE, viewport: { width: 320, height: 568 } } });
    await verdictIs(page, 'Paint some bricks');
    const input = await page.context().newCDPSession(page);
    const touch = async (type, ...cells) => {
      const touchPoints = await Promise.all(
        cells.map(async (place, id) => ({ ...(await middleOf(page, place)), id })),
      );
      await input.send('Input.dispatchTouchEvent', { type, touchPoints });
    };
    await touch('touchStart', [1, 1]);
    await touch('touchMove', [14, 1]);
    await touch('touchEnd');
    // A second finger zooms, and paints nothing.
    await touch('touchStart', [3, 3]);
    await touch('touchStart', [3, 3], [9, 9]);
    await touch('touchEnd');
    const painted = () => page.locator('[role=gridcell]:not([aria-label$=empty])').count();
    assert.equal(await painted(), 14);

    await cell(page, 1, 13).focus();
    for (const key of ['End', '4', 'Shift+ArrowDown+ArrowDown', 'Delete', 'Control+z'])
      await page.keyboard.press(key);
    assert.deepEqual([await painted(), await contentsOf(page, 3, 14)], [17, 'brick, 4 hits']);
    await button(page, 'Undo').tap();
    assert.equal(await painted(), 15);
    await button(page, 'Redo').tap();
    await page.reload();
    await verdictIs(page, /Ready|Playable/);
    assert.equal(await painted(), 17);
    await assertFits(page, 'the editor', [...SMALLEST_PHONE, [568, 320]], [100, 200]);

    await page.goto(`${server.url}?edit=vault`);
    await button(page, 'Add a level').tap();
    await sees(page, '#findings', 'nothing is painted');
    await button(page, 'Open').tap();
    await sees(page, 'dialog .modes button');
    await assertFits(page, 'the editor’s Open', SMALLEST_PHONE, [100, 200]);
    await link(page, 'Open My board').tap();
    await until(async () => (await painted()) === 17);
  },
);

browserTest(
  'a file is imported, edited in the form and offline, and downloaded with nothing lost',
  async ({ open }) => {
    const text =
      '# Für Zoë\nname = "stairs"\n\n[timer]\nseconds = 90 # not longer\n\n[[levels]]\nmap = """\n1..\n22.\n"""\n';
    const page = await open('?edit', { expectedError: /ERR_INTERNET_DISCONNECTED/ });
    await button(page, 'Open').click();
    const buffer = Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    await importFile(page, 'stairs.toml', buffer);
    await verdictIs(page, /Ready|Playable/);
    assert.equal(await contentsOf(page, 8, 7), 'brick, 2 hits');

    await page.locator('#field-timer').click();
    const seconds = page.locator('[data-key="timer.seconds"] input');
    for (const typed of ['9000', 'soon']) {
      await seconds.fill(typed);
      await verdictIs(page, '1 fault');
      await sees(page, '[data-key="timer.seconds"][data-finding=fault] .notes');
    }
    await assertAccessible(page, 'the rules, with a fault');
    // Each key on the way to a value is a draft too.
    const sides = page.getByLabel('Sides', { exact: true });
    await sides.pressSequentially('[[3], [1]]');
    await sides.fill('[3, 1]');
    await sees(page, '[data-key=sides] input:invalid');
    await sides.clear();
    await verdictIs(page, '1 fault');
    await page.context().setOffline(true);
    await seconds.fill('60');
    await sees(page, '#findings', 'Not checked');
    await page.context().setOffline(false);
    const expected = text.replace('90', '60');
    assert.deepEqual(await download(page), ['stairs.toml', expected]);

    await openTab(page, 'TOML');
    assert.equal(await sourceOf(page), expected);
    await page.locator('#source').fill(`${expected}oops`);
    await sees(page, '#line-numbers .fault', '12');
    await assertAccessible(page, 'the TOML');
    await page.locator('#source').fill(expected.replace('22.', '27.'));
    await until(async () => (await contentsOf(page, 8, 7)) === 'brick, 7 hits');
  },
);

browserTest(
  'a new key in the schema gets its fields, and a server that shares nothing says so',
  async ({ open, server }) => {
    const page = await open('?history');
    const schema = await (await fetch(`${server.url}api/modes/schema`)).json();
    const properties = { gusts: { type: 'integer' }, from: { type: 'string', enum: ['north', 'south'] } };
    schema.properties.side_wind = { type: ['object', 'null'], description: 'It bends balls.', properties };
    await page.route('**/api/modes/schema', (route) => route.fulfill({ json: schema }));
    await page.route('**/api/modes/sharing', (route) => route.fulfill({ json: { enabled: false } }));
    await page.goto(`${server.url}?edit`);
    await page.getByText('Side wind', { exact: true }).click();
    await page.getByLabel('Use side wind').check();
    await page.getByLabel('Gusts').fill('3');
    await page.getByLabel('From', { exact: true }).selectOption('South');
    await openTab(page, 'TOML');
    await until(async () => /side_wind[^]*from = "south"/.test(await sourceOf(page)));
    assert.match(await sourceOf(page), /gusts = 3/);
    await sees(page, '#side', 'Sharing is off');
    assert.ok(await button(page, 'Share').isDisabled());
  },
);

browserTest('a host picks a shared mode for a room and for a tournament', async ({ open, server }) => {
  const page = await open('./', { name: 'Ada' });
  const [own, other] = await page.evaluate(async () => {
    const share = async (name, key) => {
      const request = {
        method: 'POST',
        headers: { authorization: `Bearer ${key}` },
        body: `name = "${name}"`,
      };
      return (await (await fetch('api/modes', request)).json()).id;
    };
    localStorage.setItem('brickpong.key', 'a'.repeat(32));
    return [await share('Mine', 'a'.repeat(32)), await share('Theirs', 'b'.repeat(32))];
  });
  await button(page, 'Create a room').click();
  await button(page, 'Use a shared board').click();
  await button(page, 'Choose: Mine').click();
  await sees(page, `#modes label:has([value="${own}"]:checked)`, 'Mine');
  await button(page, 'Create').click();
  await sees(page, '#lobby-mode', 'Mine');
  await button(page, 'Change mode').click();
  await button(page, 'Use a shared board').click();
  await page.getByLabel('A board’s link or id').fill(`${server.url}?mode=${other}`);
  await button(page, 'Use it').click();
  await sees(page, '#lobby-mode', 'Theirs');

  await page.goto(`${server.url}?mode=${other}`);
  await button(page, 'Wait for friends').click();
  await sees(page, '#lobby-mode', 'Theirs');

  await page.goto(`${server.url}?mode=${other}`);
  await link(page, 'Run a tournament').click();
  await button(page, 'Create the tournament').click();
  await page.waitForURL(/organise/);
  await page.reload();
  await sees(page, 'h1', 'Theirs tournament');
});

browserTest('a draft that the browser cannot keep is not left without a question', async ({ open }) => {
  const page = await open('?edit', { script: () => (Storage.prototype.setItem = () => {}) });
  await drag(page, [1, 1], [14, 14]);
  await sees(page, '#findings', 'cannot keep the draft');
  // The corners of the square that can be painted are within the checker's limit.
  await verdictIs(page, /Ready|Playable/);
  await link(page, 'Front page').click();
  await button(page, 'Stay').click();
  await button(page, 'Open').click();
  await link(page, 'New board').click();
  await button(page, 'Leave').click();
  await verdictIs(page, 'Paint some bricks');
});

browserTest('exits that are dragged to a new level all lead there', async ({ open }) => {
  const page = await open('?edit');
  await button(page, 'Add a level').click();
  await page.locator('#level-0').click();
  await choose(page, 'Exit');
  await page.getByLabel('Where the exit leads').selectOption('a new level');
  await drag(page, [3, 3], [3, 4], [3, 5]);
  for (const column of [3, 4, 5]) assert.equal(await contentsOf(page, 3, column), 'exit to Level 3');
  assert.equal(await page.locator('#levels canvas').count(), 3);
});

browserTest('no click, focus or typed text is lost while levels and brushes change', async ({ open }) => {
  const page = await open('?edit');
  await button(page, 'Add a level').click();
  await openTab(page, 'Level');
  const name = page.getByLabel('Level name');
  const rename = async (text) => {
    await name.selectText();
    await page.keyboard.type(text);
  };
  const titles = () => page.$$eval('#levels [aria-pressed]', (levels) => levels.map(({ title }) => title));
  await rename('The cellar');
  await page.locator('#level-0').click();
  await rename('The ');
  // The server's answer redraws everything in the middle of the name.
  await verdictIs(page, /./);
  await page.keyboard.type('cellar');
  await sees(page, '.notes', 'Another level has that name');
  await page.keyboard.type(' door');
  assert.deepEqual(await titles(), ['The cellar door', 'The cellar']);
  await assertAccessible(page, 'a level');

  await pressWhile(page, page.getByTitle('Gem (J)'), () => page.keyboard.press('Control+z'));
  await pressWhile(page, page.locator('#level-1'), () => page.keyboard.press('Control+y'));
  await sees(page, '#level-1[aria-pressed=true]:focus');
  await sees(page, '#brush-hint', 'Gem');
  assert.deepEqual(await titles(), ['The cellar door', 'The cellar']);
});

browserTest('a list in the form grows and shrinks, and the focus follows', async ({ open }) => {
  const page = await open('?edit');
  await page.locator('#field-targets').click();
  for (const id of ['first', 'second']) {
    await button(page, 'Add target').click();
    await page.locator('details:has(> :focus)').getByLabel('Id', { exact: true }).fill(id);
  }
  await button(page, 'Remove Target 1').click();
  assert.equal(await page.locator('[data-key="targets[0].id"] input').inputValue(), 'second');
  await button(page, 'Remove Target 1').click();
  await sees(page, '#field-targets:focus', '0');
});

browserTest('the brush letters, undo and redo work on a Russian layout', async ({ open }) => {
  const page = await open('?edit');
  const press = (key, code, ctrlKey = false) =>
    cell(page, 2, 2).dispatchEvent('keydown', { key, code, ctrlKey });
  await cell(page, 2, 2).focus();
  for (const [keys, contents] of [
    [['ц', 'KeyW'], 'wall'],
    [['я', 'KeyZ', true], 'empty'],
    [['н', 'KeyY', true], 'wall'],
    // A German layout has Z where others have Y, and goes by the letter.
    [['z', 'KeyY', true], 'empty'],
  ]) {
    await press(...keys);
    assert.equal(await contentsOf(page, 2, 2), contents);
  }
});

browserTest(
  'a file is named for what it holds, and one that is too large is refused in plain words',
  async ({ open }) => {
    const page = await open('?edit', { expectedError: /ERR_INTERNET_DISCONNECTED/ });
    await verdictIs(page, 'Paint some bricks');
    await page.context().setOffline(true);
    await drag(page, [5, 5], [5, 9]);
    const [name, json] = await download(page);
    assert.equal(name, 'my-board.json');
    await page.context().setOffline(false);

    await button(page, 'Open').click();
    const large = `# ${'x'.repeat(70_000)}`;
    await importFile(page, 'large.toml', large);
    await sees(page, 'dialog [role=alert]', 'large.toml cannot be read: a mode file may be 64 KiB at most');
    await importFile(page, name, json);
    await page.locator('dialog').waitFor({ state: 'detached' });
    const [again, toml] = await download(page);
    assert.equal(again, 'my-board.toml');
    assert.match(toml, /^name = "My board"$[^]*\.{4}1{5}\.{5}/m);

    await openTab(page, 'TOML');
    await page.locator('#source').fill(large);
    await sees(page, '#findings li', '64 KiB at most');
    await page.locator('#source').fill(json);
    assert.deepEqual(await download(page), [name, json]);
  },
);

browserTest(
  'stored drafts open, and with 50 of them a new one is warned of in view',
  async ({ open, server }) => {
    const page = await open('./', { device: { ...PHONE, viewport: { width: 320, height: 568 } } });
    await page.evaluate(() => {
      const source = 'name = "Old"\n[[levels]]\nmap = "77"\n';
      const revision = { source, file: { name: 'Old', levels: [{ map: ['77'] }] }, stale: null };
      const drafts = Array.from({ length: 50 }, (_, id) => ({ id: `d${id}`, savedAt: 1, revision }));
      localStorage.setItem('brickpong.drafts.1', JSON.stringify(drafts));
    });
    await page.goto(`${server.url}?draft=d49`);
    assert.equal(await contentsOf(page, 7, 7), 'brick, 7 hits');

    await button(page, 'Open').click();
    await link(page, 'New board').click();
    await verdictIs(page, 'Paint some bricks');
    await drag(page, [1, 1]);
    await sees(page, '#first-finding', 'cannot keep the draft');
    const { y, height } = await page.locator('#first-finding').boundingBox();
    assert.ok(y >= 0 && y + height <= 568, 'the warning needs no scrolling');
    await page.evaluate(() => history.back());
    await button(page, 'Stay').click();

    await button(page, 'Open').click();
    await button(page, 'Delete Old').first().click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await sees(page, 'dialog li', /My board\s*open now/);
    await page.reload();
    assert.equal(await contentsOf(page, 1, 1), 'brick, 1 hit');
  },
);

browserTest('shares of wins add up to 100%, with ties and with allies', async ({ open, server }) => {
  const page = await open('./');
  let wins;
  await page.route('**/api/modes/simulate', async (route) => {
    const json = await (await route.fetch()).json();
    for (const each of json.seats) each.wins = wins[each.seat];
    await route.fulfill({ json });
  });
  for (const [mode, firstPlaces, expected] of [
    ['classic', [13, 12, 12, 12], ['27%', '24%', '25%', '24%']],
    ['doubles', [7, 7, 7, 7], ['50%', '50%']],
  ]) {
    wins = firstPlaces;
    await page.goto(`${server.url}?edit=${mode}`);
    await openTab(page, 'How does it play?');
    await sees(page, '.shares li');
    assert.deepEqual(await page.locator('.shares b').allTextContents(), expected);
  }
});

browserTest('a double tap on Wait for friends opens one room', async ({ open }) => {
  const page = await open('?mode=endless', { name: 'Ada' });
  let rooms = 0;
  page.on(
    'request',
    (request) => (rooms += request.method() === 'POST' && request.url().endsWith('/api/rooms')),
  );
  await button(page, 'Wait for friends').dblclick({ delay: 40 });
  await sees(page, '#seats li', 'you · host');
  assert.equal(rooms, 1);
});

browserTest('a draft is tried to its end and again, and Back returns to it', async ({ open }) => {
  const page = await open('?edit=short', { name: 'Ada' });
  await page.getByLabel('Name', { exact: true }).fill('Brief');
  await button(page, 'Try it').click();
  await button(page, 'Try it again').click();
  await sees(page, '#mode-name', 'Brief');
  await page.evaluate(() => history.back());
  await sees(page, '#editor');
  await button(page, 'Undo').click();
  assert.equal(await page.getByLabel('Name', { exact: true }).inputValue(), '');
});
