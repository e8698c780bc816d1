import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser } from './browsers.mjs';
import { FRAME_MS, slowFrames } from './frames.mjs';
import { Peer } from './peer.mjs';
import { Postgres } from './postgres.mjs';
import { Proxy } from './proxy.mjs';
import { Server } from './server.mjs';
import { UdpRelay } from './udp-relay.mjs';
import { PATIENCE_MS } from './until.mjs';

/** Small, because a machine with no GPU paints every pixel itself. */
const LAPTOP = { viewport: { width: 900, height: 520 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/**
 * A test with a server of its own. It fails if any of its pages logs an error, throws or opens an alert.
 * `frames` is a key of `FRAME_MS`. With `cluster` the server is on PostgreSQL, where `startNode` adds others.
 * With `relaysUdp` its datagrams go through `udp`, which can block them.
 */
export function browserTest(
  title,
  body,
  { frames = 'play', cluster = false, relaysUdp = false, ...settings } = {},
) {
  test(title, async (t) => {
    const opened = [];
    const errors = [];
    const keep = (thing) => (opened.unshift(thing), thing);
    t.after(async () => {
      for (const thing of opened) await thing.close();
    });
    const postgres = cluster ? await keep(new Postgres()).start() : null;
    const udp = relaysUdp ? await keep(new UdpRelay()).start(() => server.url) : null;
    const flags = udp ? ['--datagram-address', udp.address] : [];
    const startNode = () => keep(new Server({ flags, ...settings, database: postgres?.url })).start();
    const server = await startNode();

    /**
     * Opens an address, relative to the server's, in a new browser profile that remembers `name`. The page may log
     * errors that match `expectedError`.
     */
    async function open(address, { name, device = LAPTOP, script, expectedError } = {}) {
      const context = keep(await browser.newContext(device));
      context.setDefaultTimeout(PATIENCE_MS);
      const report = (error) => expectedError?.test(error) || errors.push(error);
      context.on('console', (message) => message.type() === 'error' && report(message.text()));
      context.on('weberror', (thrown) => report(thrown.error().stack));
      context.on('dialog', (dialog) => (errors.push(`a dialog: ${dialog.message()}`), dialog.dismiss()));
      if (name)
        await context.addInitScript(
          (name) => location.host && localStorage.setItem('brickpong.name', name),
          name,
        );
      if (FRAME_MS[frames]) await context.addInitScript(slowFrames, FRAME_MS[frames]);
      if (script) await context.addInitScript(script);
      const page = await context.newPage();
      await page.goto(new URL(address, server.url).href);
      return page;
    }

    const peer = (join) => keep(new Peer(server, join)).joined();
    const proxy = async (pick) => keep(await new Proxy().start(server, pick));
    try {
      await body({ server, open, peer, proxy, keep, startNode, postgres, udp });
    } finally {
      // An error in the page is the likelier cause of whatever else went wrong.
      assert.deepEqual([...new Set(errors)], []);
    }
  });
}
