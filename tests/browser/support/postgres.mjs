import { execFile } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.mjs';

/** Debian keeps the server's programs off the path, in a folder for each version. */
const DEBIAN_FOLDER = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** A PostgreSQL server on loopback, in a temporary folder. */
export class Postgres {
  #folder = mkdtempSync(join(tmpdir(), 'brickpong-postgres-'));
  /** Null until it has started. */
  url = null;

  async start() {
    if (USER.uid) chownSync(this.#folder, USER.uid, USER.gid);
    await this.#run(
      'initdb',
      '--no-sync',
      '--auth=trust',
      '--username=brickpong',
      '--encoding=UTF8',
      '--locale=C',
    );
    const port = await freePort();
    await this.#run('pg_ctl', 'start', '--log=log', `--options=-p ${port} -h 127.0.0.1 -k '' -F`);
    this.url = `postgres://brickpong@127.0.0.1:${port}/postgres`;
    return this;
  }

  query(sql) {
    return this.#run('psql', this.url, '--command', sql);
  }

  async close() {
    if (this.url) await this.#run('pg_ctl', 'stop', '--mode=immediate');
    rmSync(this.#folder, { recursive: true });
  }

  #run(program, ...args) {
    const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
    const folders = [process.env.PATH, ...versions.map((version) => join(DEBIAN_FOLDER, version, 'bin'))];
    const env = { PATH: folders.join(':'), PGDATA: join(this.#folder, 'data') };
    return promisify(execFile)(program, args, { cwd: this.#folder, env, ...USER });
  }
}
