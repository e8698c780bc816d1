import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { cell, choose, contentsOf, drag, middleOf, openTab, verdictIs } from './support/editor.mjs';
import { assertFits } from './support/layout.mjs';
import { button, inPlay, link, namesIn, pressAndConfirm, sees } from './support/page.mjs';
import { browserTest, PHONE } from './support/rig.mjs';
import { until } from './support/until.mjs';

const TITLE = '<b>Keep</b> & "Co"';
const SMALLEST_PHONE = [[320, 568]];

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
    assert.doesNotMatch(await ada.content(), /editor\/painting/);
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
    await choose(ada, 'Key');
    await drag(ada, [2, 7]);
    await verdictIs(ada, 'Ready to play');
    assert.equal(await ada.locator('#cells [data-finding=fault]').count(), 0);

    await openTab(ada, 'How does it play?');
    await sees(ada, '#simulation .heat canvas');
    assert.equal(await ada.locator('.shares li').count(), 4);
    await button(ada, 'Try it').click();
    await sees(ada, '#mode-name', TITLE);
    await link(ada, 'Leave').click();
    await button(ada, 'Share').click();
    const address = await ada.locator('#mode-link').inputValue();
    await until(() => ada.$eval('.link-card .qr', (image) => image.naturalWidth));

    const bo = await open(address, { name: 'Bo', device: PHONE, expectedError: /status of 404/ });
    await sees(bo, '#mode-pictures canvas');
    assert.equal(await bo.locator('#shared-mode h1').textContent(), TITLE);
    await assertFits(bo, 'a shared mode', SMALLEST_PHONE, [100, 200]);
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
    await pressAndConfirm(ada, `Withdraw: ${TITLE}`, 'Withdraw');
    await sees(ada, 'dialog', 'None yet');
    await bo.goto(address);
    await sees(bo, '#shared-mode', 'withdrawn');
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
    await page.setInputFiles('[type=file]', { name: 'stairs.toml', mimeType: 'text/plain', buffer });
    await verdictIs(page, /Ready|Playable/);
    assert.equal(await contentsOf(page, 8, 7), 'brick, 2 hits');

    await page.locator('#field-timer').click();
    const seconds = page.locator('[data-key="timer.seconds"] input');
    for (const typed of ['9000', 'soon']) {
      await seconds.fill(typed);
      await verdictIs(page, '1 fault');
      await sees(page, '[data-key="timer.seconds"][data-finding=fault] .notes');
    }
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
    const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    const expected = text.replace('90', '60');
    assert.deepEqual(
      [file.suggestedFilename(), await readFile(await file.path(), 'utf8')],
      ['stairs.toml', expected],
    );

    await openTab(page, 'TOML');
    assert.equal(await sourceOf(page), expected);
    await page.locator('#source').fill(`${expected}oops`);
    await sees(page, '#line-numbers .fault', '12');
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
