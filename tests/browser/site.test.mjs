import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assertAccessible } from './support/axe.mjs';
import { LAN_HOST, launchChromium } from './support/browsers.mjs';
import { openConsole } from './support/console.mjs';
import { LEFT_END, button, inPlay, link, paddleRestsAt, pressReady, sees } from './support/page.mjs';
import { Peer } from './support/peer.mjs';
import { KEYS, holding } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { Server } from './support/server.mjs';
import { PATIENCE_MS, until } from './support/until.mjs';

const DOCS = readFileSync(new URL('../../docs/site.md', import.meta.url), 'utf8');
const example = (language) => DOCS.split(`\`\`\`${language}\n`)[1].split('```')[0];
const HOSTILE = `
<img src=x onerror=alert(1)></template><script>alert(2)</script>

[script](javascript:alert(3)) ![picture](preview.png)

| ${'wide'.repeat(40)} |
|:-:|
`;

/** Another site, whose page at `/?HTML` is that HTML. */
async function startSite({ keep }) {
  const listener = createServer(({ url }, response) =>
    response.setHeader('content-type', 'text/html').end(decodeURIComponent(url.slice(2))),
  );
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  keep({ close: () => listener.close().closeAllConnections() });
  const origin = `http://${LAN_HOST}:${listener.address().port}`;
  return { origin, showing: (html) => `${origin}/?${encodeURIComponent(html)}` };
}

browserTest(
  'the front page has the operator’s name and text, which can run and load nothing',
  async (rig) => {
    const folder = mkdtempSync(join(tmpdir(), 'brickpong-about-'));
    rig.keep({ close: () => rmSync(folder, { recursive: true }) });
    writeFileSync(join(folder, 'about.md'), example('md') + HOSTILE);
    const flags = ['--site-name', '<b>Tuesday</b> "Club"', '--about', join(folder, 'about.md')];
    const { url } = await rig.keep(new Server({ flags })).start();
    const page = await rig.open(url, { device: PHONE });
    await sees(page, '#home h1', '<b>Tuesday</b> "Club"');
    await sees(page, '#about h2', 'House rules');
    await sees(page, '#about', '<script>alert(2)</script>');
    assert.equal(await page.title(), '<b>Tuesday</b> "Club"');
    assert.deepEqual(await page.$$eval('#about :is(a, img, script)', (all) => all.map((it) => it.href)), [
      `${url}?daily`,
      'mailto:host@example.com',
      'https://chat.example.com/',
      `${url}preview.png`,
    ]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    await assertAccessible(page, 'the front page');
    await link(page, 'the daily board').click();
    await sees(page, '#daily');
    assert.match(await page.title(), / · <b>Tuesday/);
  },
  { frames: 'still' },
);

browserTest(
  'a link names a newcomer, and renames nobody',
  async ({ server, open }) => {
    const room = await server.createRoom({ mode: 'endless' });
    const invitation = (name) => `?room=${room}&name=${encodeURIComponent(name)}`;
    await sees(await open(invitation('Newcomer')), '#lobby .name', 'Newcomer');
    const named = await open(invitation('Rude'), { name: 'Ada' });
    await sees(named, '#lobby .name', 'Ada');

    const nameless = await open(invitation(` Zoë ${'😀'.repeat(40)}`), { script: holding(KEYS[0]) });
    assert.equal(await nameless.getByLabel('Your name').inputValue(), `Zoë ${'😀'.repeat(28)}`);
    await button(nameless, 'Join').click();
    await sees(named, '#lobby .name', 'Zoë');
    await nameless.goto(`${server.url}?play=endless&name=Rude`);
    await sees(nameless, '#scores .own');
    assert.doesNotMatch(await nameless.locator('#scores').textContent(), /Rude/);
  },
  { frames: 'still' },
);

browserTest(
  'the console shows the newest backup’s age',
  async (rig) =>
    sees(await openConsole(rig, rig.server.consoleUrl), '#backup', /The newest backup is \d+ s old/),
  { frames: 'still', hasConsole: true },
);

browserTest('the docs’ frame plays on an allowed site with third-party storage blocked', async (rig) => {
  const [friend, stranger] = [await startSite(rig), await startSite(rig)];
  const server = await rig
    .keep(new Server({ flags: ['--allow-origin', friend.origin], hasConsole: true }))
    .start();
  const browser = rig.keep(await launchChromium(['--test-third-party-cookie-phaseout']));
  const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on('pageerror', ({ stack }) => errors.push(stack));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const framing = (path) => example('html').replace('https://play.example.com/', server.url + path);

  await page.goto(friend.showing(framing('')));
  const [game] = page.mainFrame().childFrames();
  for (const storage of ['localStorage', 'sessionStorage'])
    await assert.rejects(game.evaluate(storage), /Access is denied/);
  assert.equal(await game.getByLabel('Your name').inputValue(), 'Ada');
  await button(game, 'Create a room').click();
  await game.locator('#modes [value=endless]').check();
  await button(game, 'Create').click();
  await sees(game, '#lobby .name', 'Ada');
  const room = await game.locator('#lobby .code').first().textContent();
  const watcher = await rig.keep(new Peer(server, { room, spectate: true })).joined();
  await pressReady(game);
  await inPlay(game);
  await page.keyboard.down('ArrowLeft');
  await paddleRestsAt(game, watcher, LEFT_END);
  assert.deepEqual(errors, []);

  // Reading the gamepads then throws.
  await page.goto(friend.showing(framing('?play=endless&').replace('gamepad', "gamepad 'none'")));
  await inPlay(page.mainFrame().childFrames()[0]);
  assert.deepEqual(
    errors.filter((error) => error.includes('SecurityError')),
    [],
  );

  for (const address of [friend.showing(framing('admin')), stranger.showing(framing(''))]) {
    errors.length = 0;
    await page.goto(address);
    await until(() => errors.some((error) => error.includes('frame-ancestors')));
  }
});
