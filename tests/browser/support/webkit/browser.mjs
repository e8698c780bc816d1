// WebKitGTK, as the part of Playwright's interface that the main tests use. Playwright itself drives only its own
// build of WebKit, and this one speaks classic WebDriver.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PATIENCE_MS, until } from '../until.mjs';
import { Gateway, REPORT_PATH } from './gateway.mjs';
import { Page, sourceOf } from './page.mjs';

const { buildSync } = createRequire(new URL('../../../../web/', import.meta.url))('esbuild');

const DRIVER = process.env.WEBKIT_DRIVER ?? '/usr/bin/WebKitWebDriver';
const BROWSER_ARGS = ['--automation', '--javascript-can-open-windows-automatically=true'];
/** The side of the display, in pixels. */
const SCREEN = 2000;

/** `hosts` are the only names that it can reach, and all stand for loopback. */
export function launchWebKit(hosts) {
  const entryPoints = [fileURLToPath(import.meta.resolve('ivya'))];
  const [{ text }] = buildSync({ entryPoints, bundle: true, globalName: 'ivya', write: false }).outputFiles;
  const scripts = [text, sourceOf(reportEvents, REPORT_PATH)];
  return { newContext: ({ viewport }) => new Context(hosts, scripts, viewport), close() {} };
}

/** Runs in the page. It reports any window's errors, and the first window's WebSockets. */
function reportEvents(path) {
  const send = (...event) => navigator.sendBeacon(path, JSON.stringify(event));
  const report = (error) => send('error', `${error}\n${error?.stack ?? ''}`);
  window.WebSocket = class extends WebSocket {
    constructor(...args) {
      super(...args);
      if (!opener) send('websocket');
    }
  };
  addEventListener('error', ({ error, message }) => report(error ?? message));
  addEventListener('unhandledrejection', ({ reason }) => report(reason));
  addEventListener('securitypolicyviolation', (event) =>
    report(`${event.violatedDirective}: ${event.blockedURI}`),
  );
  console.error = report;
}

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/** A browser with a profile of its own, on a display of its own, where no other window can take the focus. */
class Context extends EventEmitter {
  #folder = mkdtempSync(join(tmpdir(), 'brickpong-webkit-'));
  #processes = [];
  #viewport;
  #url;
  /** The window that commands go to. */
  #window;
  #queue = Promise.resolve();

  constructor(hosts, scripts, viewport) {
    super();
    this.#viewport = viewport;
    this.gateway = new Gateway(hosts, (event, subject) =>
      event === 'error'
        ? this.emit('weberror', { error: () => ({ stack: subject }) })
        : this.emit(event, subject),
    );
    this.gateway.scripts.push(...scripts);
  }

  /** Every wait lasts `PATIENCE_MS`. */
  setDefaultTimeout() {}

  addInitScript(script, argument) {
    this.gateway.scripts.push(sourceOf(script, argument));
  }

  async newPage() {
    const display = await this.#start('Xvfb', [
      '-displayfd',
      '1',
      '-screen',
      '0',
      `${SCREEN}x${SCREEN}x24`,
      '-nolisten',
      'tcp',
    ]);
    const DISPLAY = `:${parseInt(await once(display.stdout, 'data'))}`;
    const [port, httpProxy] = [await freePort(), await this.gateway.start()];
    // Painting in software is quicker without the compositor.
    const env = { PATH: process.env.PATH, HOME: this.#folder, DISPLAY, WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
    await this.#start(DRIVER, [`--port=${port}`], env);
    this.#url = `http://127.0.0.1:${port}`;
    await until(() => this.#send('GET', '/status').catch(() => null));
    const alwaysMatch = {
      proxy: { proxyType: 'manual', httpProxy, sslProxy: httpProxy },
      'webkitgtk:browserOptions': { args: BROWSER_ARGS },
      timeouts: { script: PATIENCE_MS },
    };
    const { sessionId } = await this.#send('POST', '/session', { capabilities: { alwaysMatch } });
    this.#url += `/session/${sessionId}`;
    this.#window = await this.#send('GET', '/window');
    // With no window manager, the focus is under the pointer, which rests in the middle. The toolbar goes there.
    await this.#send('POST', '/window/rect', { x: SCREEN / 2 - 5, y: SCREEN / 2 - 5 });
    const page = new Page(this, this.#window);
    await page.setViewportSize(this.#viewport);
    return page;
  }

  /** Sends a WebDriver command to one window. Commands run one at a time. */
  command(handle, method, path, body) {
    const done = this.#queue.then(async () => {
      if (handle !== this.#window) await this.#send('POST', '/window', { handle });
      this.#window = handle;
      return this.#send(method, path, body);
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async close() {
    this.gateway.close();
    // The browser ends with its display.
    for (const child of this.#processes.splice(0).reverse()) {
      if (child.kill()) await once(child, 'exit');
    }
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #start(program, args, env) {
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    await once(child, 'spawn');
    this.#processes.push(child);
    return child;
  }

  async #send(method, path, body = method === 'POST' ? {} : undefined) {
    const answer = await fetch(this.#url + path, { method, body: JSON.stringify(body) });
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(`${value.error}: ${value.message} (${path})`);
    return value;
  }
}
