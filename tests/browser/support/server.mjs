import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const BINARY =
  process.env.BRICKPONG_BIN ?? fileURLToPath(new URL('../../../target/debug/brickpong', import.meta.url));
const MODES = fileURLToPath(new URL('../modes', import.meta.url));

export const ADMIN_TOKEN = 'a token for tests only';

/** A real server on loopback, with the test modes and, unless it is given one, a database of its own. */
export class Server {
  #folder = mkdtempSync(join(tmpdir(), 'brickpong-browser-'));
  #process;
  /** Null while it is stopped. Each start takes a new port. */
  url = null;
  /** Null without a console. */
  consoleUrl = null;
  /** Since its last start. */
  log = '';
  #command;
  #env;
  #hasConsole;

  /** `hasConsole` is true, or 'apart' for an address of its own. `under` is a command that runs the server. */
  constructor({
    modes = MODES,
    database = `sqlite:${join(this.#folder, 'games.db')}`,
    hasConsole = false,
    countdown = '200ms',
    host = '127.0.0.1',
    under = [],
    flags = [],
    env = {},
  } = {}) {
    this.#command = [
      ...under,
      BINARY,
      'serve',
      '--listen',
      `${host}:0`,
      '--database',
      database,
      '--modes',
      modes,
      '--countdown',
      countdown,
      ...flags,
    ];
    this.#env = env;
    if (hasConsole === 'apart') this.#command.push('--admin-listen', '127.0.0.1:0');
    this.#hasConsole = hasConsole;
  }

  async start() {
    const env = {
      ...process.env,
      BRICKPONG_CONFIG: '/dev/null',
      ...this.#env,
      BRICKPONG_ADMIN_TOKEN: this.#hasConsole ? ADMIN_TOKEN : undefined,
    };
    const stdio = ['ignore', 'pipe', 'pipe'];
    const child = (this.#process = spawn(this.#command[0], this.#command.slice(1), { env, stdio }));
    this.log = '';
    child.stderr.on('data', (text) => (this.log += text));
    [this.url, this.consoleUrl = null] = await new Promise((resolve, reject) => {
      const urls = [];
      createInterface(child.stdout).on('line', (line) => {
        urls.push(...(line.match(/https?:\S+/) ?? []));
        if (urls.length === (this.#hasConsole ? 2 : 1)) resolve(urls);
      });
      child.once('error', reject).once('close', () => reject(new Error(`the server ended:\n${this.log}`)));
    });
    return this;
  }

  async stop(signal = 'SIGTERM') {
    if (!this.url) return;
    this.url = null;
    if (this.#process.kill(signal)) await once(this.#process, 'exit');
  }

  async close() {
    await this.stop('SIGKILL');
    rmSync(this.#folder, { recursive: true });
  }

  /** Gives the room's code. */
  async createRoom(settings) {
    return (await this.createHostedRoom(settings)).room;
  }

  /** Gives the `room` and `host_key` of the host's `join`. */
  async createHostedRoom(settings) {
    const post = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(settings),
    };
    const answer = await (await fetch(`${this.url}api/rooms`, post)).json();
    if (!answer.code || answer.message) throw new Error(`no room was made: ${answer.message}`);
    return { room: answer.code, host_key: answer.host_key };
  }
}
