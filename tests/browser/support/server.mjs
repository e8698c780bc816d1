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

/** A real server on loopback, with the test modes and a database of its own. */
export class Server {
  #folder = mkdtempSync(join(tmpdir(), 'brickpong-browser-'));
  #process;
  /** Null while it is stopped. Each start takes a new port. */
  url = null;
  #modes;

  constructor(modes = MODES) {
    this.#modes = modes;
  }

  async start() {
    const database = `sqlite:${join(this.#folder, 'games.db')}`;
    const flags = ['--listen', '127.0.0.1:0', '--database', database, '--modes', this.#modes];
    const child = (this.#process = spawn(BINARY, ['serve', ...flags], { stdio: ['ignore', 'pipe', 'pipe'] }));
    let log = '';
    child.stderr.on('data', (text) => (log += text));
    this.url = await new Promise((resolve, reject) => {
      createInterface(child.stdout).once('line', (line) => resolve(/http:\S+/.exec(line)?.[0]));
      child.once('error', reject).once('close', () => reject(new Error(`the server ended:\n${log}`)));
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
