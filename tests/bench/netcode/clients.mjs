// The three ways to run players. Each gives `join`, `ask`, which maps a function over the players, and `close`.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { WebSocket } from 'ws';
import { launchChromium } from '../../browser/support/browsers.mjs';
import { Crowd } from './crowd.mjs';
import { SERVER_ADDRESS } from './link.mjs';

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const esbuild = createRequire(pathOf('../../../web/'))('esbuild');

async function bundle(contents, plugins = []) {
  const stdin = { contents, resolveDir: pathOf('.') };
  const { outputFiles } = await esbuild.build({ stdin, plugins, bundle: true, outfile: 'out.js', write: false });
  const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  return `<style>${output('.css')}</style><script type="module">${output('.js')}</script>`;
}

/** Opens tabs at the server's address, with this HTML in place of the server's. */
async function startChromium(server, html) {
  const browser = await launchChromium([
    `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${SERVER_ADDRESS}`,
    // Only a secure context has WebTransport.
    `--unsafely-treat-insecure-origin-as-secure=${new URL(server.url).origin}`,
  ]);
  const tabs = [];
  return {
    async open(search) {
      const tab = await browser.newPage({ viewport: { width: 480, height: 360 } });
      tab.on('pageerror', (error) => {
        throw error;
      });
      await tab.addInitScript(() => localStorage.setItem('brickpong.name', 'Bench'));
      await tab.route(({ pathname }) => pathname === '/', (route) => route.fulfill({ contentType: 'text/html; charset=utf-8', body: html }));
      await tab.goto(server.url + search);
      // Or every WebSocket message would be copied to this process.
      await tab.unrouteAll();
      tabs.push(tab);
      return tab;
    },
    async ask(question) {
      const answers = tabs.map((tab) => tab.evaluate(`JSON.stringify(crowd.players.map(${question}))`));
      return (await Promise.all(answers)).flatMap((text) => JSON.parse(text));
    },
    close: () => browser.close(),
  };
}

export const CLIENTS = {
  /** All in one tab. */
  async chromium(server) {
    const html = await bundle(`
      import { socketEndpoint } from '../../../web/src/api.js';
      import { Crowd } from './crowd.mjs';
      globalThis.crowd = new Crowd();
      globalThis.join = (room, pointer) => crowd.join(socketEndpoint(), room, pointer);`);
    const chromium = await startChromium(server, html);
    const tab = await chromium.open('');
    return { ...chromium, join: (...seat) => tab.evaluate((seat) => globalThis.join(...seat), seat) };
  },

  /** Each in a tab that has the whole page. */
  async page(server) {
    const setup = (build) =>
      build.onResolve({ filter: /\/session\.js$/ }, ({ importer }) =>
        importer.endsWith('visit.ts') ? { path: pathOf('page-player.mjs') } : null,
      );
    const head = await bundle(`import '../../../web/src/main.js';`, [{ name: 'player', setup }]);
    const template = readFileSync(pathOf('../../../web/src/index.html'), 'utf8');
    const chromium = await startChromium(server, template.replace('</head>', () => `${head}</head>`));
    return { ...chromium, join: (room, pointer) => chromium.open(`?room=${room}#${pointer ? 'pointer' : 'keys'}`) };
  },

  /** In this process. Node has no WebTransport. */
  node(server) {
    const crowd = new Crowd();
    const endpoint = { url: `${server.url.replace('http', 'ws')}ws`, WebSocket, clock: globalThis };
    return {
      join: (room, pointer) => crowd.join(endpoint, room, pointer),
      ask: (question) => crowd.players.map(question),
      close: () => crowd.close(),
    };
  },
};
