import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { until } from './until.mjs';

const PREFIX = '/games/pong';

/**
 * Serves the game under a sub-path, at an address that outlasts a restart. It holds new WebSockets while the link
 * is cut or the server is down, because Chromium logs an error for each one that is refused.
 */
export class Proxy {
  #sockets = new Set();
  #cut = false;
  /** It answers each upgrade as a proxy does that has not been set up for WebSockets. */
  refusesUpgrades = false;
  #listener;

  /** `pick` gives the URL of the node that answers a path. */
  async start(server, pick = () => server.url) {
    const upstream = async ({ url }) => {
      const { hostname: host, port } = new URL(await until(() => !this.#cut && pick(url)));
      return {
        host,
        port,
        path: url.startsWith(`${PREFIX}/`) ? url.slice(PREFIX.length) : '/outside-the-sub-path',
      };
    };
    this.#listener = createServer(async (incoming, outgoing) => {
      const { method, headers } = incoming;
      const relayed = request({ ...(await upstream(incoming)), method, headers, agent: false }, (answer) => {
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      });
      incoming.pipe(relayed.on('error', () => outgoing.destroy()));
    });
    this.#listener.on('upgrade', async (incoming, near) => {
      this.#sockets.add(near.on('error', () => {}));
      if (this.refusesUpgrades) return void near.end('HTTP/1.1 400 Bad Request\r\n\r\n');
      const { host, port, path } = await upstream(incoming);
      const far = connect({ host, port, noDelay: true }).on('error', () => near.destroy());
      this.#sockets.add(far);
      const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      far.write(`GET ${path} HTTP/1.1\r\n${headers.join('')}\r\n`);
      near
        .on('close', () => far.destroy())
        .pipe(far)
        .pipe(near);
    });
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#listener.address().port}${PREFIX}/`;
    return this;
  }

  cut() {
    this.#cut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Passes nothing on, either way, and closes nothing. */
  freeze() {
    this.#cut = true;
    for (const socket of this.#sockets) socket.cork();
  }

  mend() {
    this.#cut = false;
    for (const socket of this.#sockets) socket.uncork();
  }

  close() {
    this.cut();
    this.#listener.closeAllConnections();
    this.#listener.close();
  }
}
