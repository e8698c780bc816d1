// `--domain`, against an authority that really validates.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { connect } from 'node:tls';
import { LAN_HOST, launchChromium } from './support/browsers.mjs';
import { openConsole } from './support/console.mjs';
import { FRAME_MS, slowFrames } from './support/frames.mjs';
import { LEFT_END, RIGHT_END, drawnPaddle, inPlay, near, pressReady, sees } from './support/page.mjs';
import { Pebble } from './support/pebble.mjs';
import { freePort } from './support/ports.mjs';
import { Postgres } from './support/postgres.mjs';
import { Server } from './support/server.mjs';
import { PATIENCE_MS, until } from './support/until.mjs';

/** `start` gives a server with `--domain`, and `open` a page in a browser that trusts the authority. */
function acmeTest(title, body, settings) {
  test(title, async (t) => {
    const opened = [];
    const keep = (thing) => (opened.unshift(thing), thing);
    t.after(async () => {
      for (const thing of opened) await thing.close();
    });
    const pebble = await keep(new Pebble()).start(settings);
    const browser = keep(await launchChromium([`--ignore-certificate-errors-spki-list=${pebble.signer}`]));

    async function start({ flags = [], env = { SSL_CERT_FILE: pebble.rootFile }, ...rest } = {}) {
      const httpPort = await freePort();
      const https = [
        '--domain',
        LAN_HOST,
        '--acme-directory',
        pebble.directory,
        '--http-listen',
        `${httpPort}`,
      ];
      const server = keep(new Server({ flags: [...https, ...flags], env, ...rest }));
      return Object.assign(await server.start(), { httpPort });
    }

    async function open(url) {
      const page = await browser.newPage({ viewport: { width: 900, height: 520 } });
      page.setDefaultTimeout(PATIENCE_MS);
      await page.addInitScript(() => localStorage.setItem('brickpong.name', 'Ada'));
      await page.addInitScript(slowFrames, FRAME_MS.play);
      page.sockets = [];
      page.on('websocket', (socket) => page.sockets.push(socket));
      await page.goto(url);
      return page;
    }

    /** The serial number of a certificate that is good for the name, or null. */
    async function serial(server) {
      const { port } = new URL(server.url);
      const socket = connect({ host: '127.0.0.1', port, servername: LAN_HOST, ca: pebble.root });
      const read = () => socket.getPeerCertificate().serialNumber;
      return once(socket, 'secureConnect')
        .then(read, () => null)
        .finally(() => socket.destroy());
    }

    await body({ pebble, keep, start, open, serial });
  });
}

function createRoom(page) {
  return page.evaluate(async () => {
    const [headers, body] = [{ 'content-type': 'application/json' }, '{"mode":"endless"}'];
    return (await (await fetch('api/rooms', { method: 'POST', headers, body })).json()).code;
  });
}

async function steers(page, key, share) {
  await page.keyboard.down(key);
  await until(async () => near(await drawnPaddle(page), share));
  await page.keyboard.up(key);
}

const isOnOneSecureSocket = ({ sockets }) =>
  sockets.length === 1 && sockets[0].url().startsWith('wss:') && !sockets[0].isClosed();

acmeTest('one command serves a match over wss, and a restart needs no authority', async (rig) => {
  const { pebble, keep, start, open, serial } = rig;
  const folder = mkdtempSync(join(tmpdir(), 'brickpong-acme-'));
  keep({ close: () => rmSync(folder, { recursive: true }) });
  const server = await start({ database: `sqlite:${folder}/games.db` });
  const early = await fetch(`http://127.0.0.1:${server.httpPort}/`);
  assert.equal(early.status, 503);
  assert.match(await early.text(), /getting its certificate/);
  pebble.challenged = server.httpPort;
  const first = await until(() => serial(server));

  const page = await open(`http://${LAN_HOST}:${server.httpPort}/`);
  assert.equal(page.url(), server.url);
  await page.goto(`${server.url}?room=${await createRoom(page)}`);
  await pressReady(page);
  await inPlay(page);
  await steers(page, 'ArrowLeft', LEFT_END);
  assert.ok(isOnOneSecureSocket(page));
  for (const file of ['games.db', 'games.db-wal']) assert.equal(statSync(join(folder, file)).mode & 0o077, 0);

  await pebble.stop();
  await server.stop();
  assert.equal(await serial(await server.start()), first);
  assert.equal(pebble.orders, 1);
  assert.doesNotMatch(server.log, /ordering/);
});

acmeTest(
  'a renewal during a match drops nobody',
  async ({ pebble, start, open, serial }) => {
    const server = await start();
    pebble.challenged = server.httpPort;
    await until(() => serial(server));
    const page = await open(server.url);
    await page.goto(`${server.url}?room=${await createRoom(page)}`);
    await pressReady(page);
    await inPlay(page);
    const before = await until(() => serial(server));
    await until(async () => ![before, null].includes(await serial(server)));
    await steers(page, 'ArrowRight', RIGHT_END);
    assert.ok(isOnOneSecureSocket(page));
  },
  { seconds: 12 },
);

acmeTest('two nodes ask once, whichever gets the challenge, and relay a match', async (rig) => {
  const { pebble, keep, start, open, serial } = rig;
  const database = (await keep(new Postgres()).start()).url;
  const orderer = await start({ database });
  await until(() => pebble.orders);
  const other = await start({ database });
  pebble.challenged = other.httpPort;
  assert.equal(await until(() => serial(other)), await until(() => serial(orderer)));

  const ada = await open(orderer.url);
  const room = await createRoom(ada);
  await ada.goto(`${orderer.url}?room=${room}`);
  await sees(ada, '#seats li', 'Ada');
  const bo = await open(`${other.url}?room=${room}`);
  // If she were ready first, the match would start without him.
  await sees(bo, '#seats li', 'Ada');
  await Promise.all([bo, ada].map(pressReady));
  for (const page of [ada, bo]) {
    await inPlay(page);
    await steers(page, 'ArrowLeft', LEFT_END);
    assert.ok(isOnOneSecureSocket(page));
  }
  assert.equal(pebble.orders, 1);
});

acmeTest(
  'a failed order names its cause in the console, waits, and is tried again at a restart',
  async (rig) => {
    const { pebble, start, open, serial } = rig;
    const untrusting = await start({ env: {} });
    await until(() => untrusting.log.includes('name its root in SSL_CERT_FILE'));
    await untrusting.stop();

    pebble.challenged = await freePort();
    const server = await start({ hasConsole: 'apart' });
    const page = await openConsole({ open }, server.consoleUrl);
    await sees(page, '.warning', 'could not connect to port 80');
    await until(() => /got no certificate.*next_order_in=2m/.test(server.log));
    assert.equal(pebble.orders, 1);

    await server.stop();
    pebble.challenged = server.httpPort;
    await server.start();
    await until(() => serial(server));
    const mended = await openConsole({ open }, server.consoleUrl);
    await sees(mended, 'td', /59 min/);
    assert.equal(await mended.locator('.warning').count(), 0);
  },
);
