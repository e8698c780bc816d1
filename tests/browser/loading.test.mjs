import assert from 'node:assert/strict';
import { button, inPlay, leaveMatch, link, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';
import { startNextNode } from './support/versions.mjs';

/** How Chromium and Firefox log a request for a chunk that a node lacks. */
const NOT_FOUND = /status of 404|Loading module from .*\/chunks\//;

/** A proxy that sends each request for a file to the next of `nodes`. The nodes of a cluster share all else. */
async function startBalancer({ server, proxy, open }, nodes) {
  const balancer = { nodes, turn: 0 };
  const nextNode = () => balancer.nodes[balancer.turn++ % balancer.nodes.length];
  const { url } = await proxy((path) => (/\/(api\/|ws$)/.test(path) ? server : nextNode()).url);
  return Object.assign(balancer, {
    open: (search) => open(url + search, { name: 'Ada', expectedError: NOT_FOUND }),
  });
}

const versionsIn = (page) => page.evaluate(() => [!!window.nextPage, !!window.nextChunk]);
const openHistory = (page) => link(page, 'Replays and best scores').click();

browserTest('the front page and a match need no file but the page', async ({ open }) => {
  const page = await open('./', { name: 'Ada', expectedError: NOT_FOUND });
  // The code for datagrams is asked for, but play goes on without it, and the page is not reloaded.
  await page.route('**/chunks/net-*', (route) => route.fulfill({ status: 404 }));
  let reloads = 0;
  page.on('request', (request) => request.isNavigationRequest() && reloads++);
  const filesLoaded = () =>
    page.evaluate(() =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => new URL(name).pathname)
        .filter((path) => !/^\/(api\/|chunks\/net-|app\.webmanifest|icon\.svg)/.test(path)),
    );
  await button(page, 'Play').click();
  await inPlay(page);
  assert.deepEqual(await filesLoaded(), []);
  await leaveMatch(page);
  await openHistory(page);
  await sees(page, '#history');
  assert.deepEqual([(await filesLoaded()).length, reloads], [1, 0]);
});

browserTest('beside a node of the next version, a page gets the chunks of its own version', async (rig) => {
  const balancer = await startBalancer(rig, [rig.server, rig.keep(await startNextNode(rig.server))]);
  for (const isNext of [false, true]) {
    balancer.turn = Number(isNext);
    const page = await balancer.open('?history');
    await sees(page, '#history');
    assert.deepEqual(await versionsIn(page), [isNext, isNext]);
  }
});

browserTest(
  'a page outlives its version: it plays on, and opens other screens in the new one',
  async (rig) => {
    const balancer = await startBalancer(rig, [rig.keep(await startNextNode(rig.server))]);
    const page = await balancer.open('');
    await sees(page, '#home');
    balancer.nodes = [rig.server];
    await button(page, 'Play').click();
    await inPlay(page);
    const clocks = () => page.locator('#clocks').textContent();
    const before = await clocks();
    await until(async () => (await clocks()) !== before);
    assert.deepEqual(await versionsIn(page), [true, false]);

    await leaveMatch(page);
    await openHistory(page);
    await sees(page, '#history');
    assert.deepEqual(await versionsIn(page), [false, false]);
  },
);

browserTest('a chunk that no node has is reported, after a few reloads', async ({ open }) => {
  const page = await open('./', { expectedError: NOT_FOUND });
  let reloads = 0;
  page.on('request', (request) => request.isNavigationRequest() && reloads++);
  await page.route('**/chunks/**', (route) => route.fulfill({ status: 404 }));
  await openHistory(page);
  await sees(page, '#failure', 'could not be loaded');
  assert.equal(reloads, 3);
});

browserTest('with no network the page stays, and opens the screen once it is back', async ({ open }) => {
  const page = await open('./', { expectedError: /ERR_INTERNET_DISCONNECTED/ });
  await sees(page, '#home');
  await page.context().setOffline(true);
  await openHistory(page);
  await sees(page, '#failure', 'does not answer');
  await page.context().setOffline(false);
  await page.getByRole('link', { name: 'Try again' }).click();
  await sees(page, '#history');
});
