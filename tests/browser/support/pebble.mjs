import { execFileSync, spawn } from 'node:child_process';
import { X509Certificate, createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:https';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freePort } from './ports.mjs';
import { until } from './until.mjs';

/** Let's Encrypt's authority for tests, on loopback. It really validates, and to it every name is 127.0.0.1. */
export class Pebble {
  #folder = mkdtempSync(join(tmpdir(), 'brickpong-pebble-'));
  #processes = [];
  #log = '';
  #port80;
  /** The port that answers the authority when it connects to "port 80". It waits until there is one. */
  challenged = null;
  /** The certificate of its own https, for SSL_CERT_FILE. */
  rootFile = join(this.#folder, 'own.pem');

  /** `seconds` is the life of each certificate. */
  async start({ seconds = 3600 } = {}) {
    const key = join(this.#folder, 'own.key');
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble'.split(
      ' ',
    );
    const extensions = ['subjectAltName=IP:127.0.0.1', 'basicConstraints=critical,CA:FALSE'];
    const files = ['-keyout', key, '-out', this.rootFile];
    execFileSync('openssl', [...request, ...extensions.flatMap((each) => ['-addext', each]), ...files], {
      stdio: 'ignore',
    });
    this.#port80 = createServer((authority) => this.#forward(authority)).listen(0, '127.0.0.1');
    await once(this.#port80, 'listening');

    const [dns, dnsAdmin, acme, admin] = await Promise.all(
      Array.from({ length: 4 }, async () => `127.0.0.1:${await freePort()}`),
    );
    const unused = ['-http01=', '-https01=', '-tlsalpn01=', '-defaultIPv6='];
    this.#run('pebble-challtestsrv', [`-dns01=${dns}`, `-management=${dnsAdmin}`, ...unused]);
    const pebble = {
      listenAddress: acme,
      managementListenAddress: admin,
      certificate: this.rootFile,
      privateKey: key,
      httpPort: this.#port80.address().port,
      certificateValidityPeriod: seconds,
    };
    writeFileSync(join(this.#folder, 'config.json'), JSON.stringify({ pebble }));
    this.#run('pebble', ['-config', join(this.#folder, 'config.json'), '-dnsserver', dns]);

    const ca = readFileSync(this.rootFile);
    const read = async (path) => text((await once(get(`https://${admin}/${path}`, { ca }), 'response'))[0]);
    this.directory = `https://${acme}/dir`;
    /** What its certificates lead to. */
    this.root = await until(() => read('roots/0').catch(() => null));
    const signer = new X509Certificate(await read('intermediates/0')).publicKey;
    /** The key that signs them, as Chromium's flag names one. */
    this.signer = createHash('sha256')
      .update(signer.export({ type: 'spki', format: 'der' }))
      .digest('base64');
    return this;
  }

  get orders() {
    return this.#log.match(/Added order/g)?.length ?? 0;
  }

  async stop() {
    for (const child of this.#processes.splice(0)) if (child.kill('SIGKILL')) await once(child, 'exit');
  }

  async close() {
    await this.stop();
    this.#port80?.close();
    rmSync(this.#folder, { recursive: true });
  }

  #run(program, args) {
    const env = { ...process.env, PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0' };
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    child.stdout.on('data', (lines) => (this.#log += lines));
    this.#processes.push(child);
  }

  async #forward(authority) {
    authority.on('error', () => {});
    const server = connect(await until(() => this.challenged), '127.0.0.1');
    server.on('error', () => authority.resetAndDestroy());
    authority.pipe(server).pipe(authority);
  }
}
