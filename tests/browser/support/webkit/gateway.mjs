import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { buffer, json } from 'node:stream/consumers';

const SCRIPT_PATH = '/.rig/script.js';
export const REPORT_PATH = '/.rig/report';

/**
 * The HTTP proxy that WebKit sends everything through. It does what WebDriver cannot: it runs scripts before a
 * page's own, hears that page's reports, and lets a test answer a request. It connects to loopback only.
 */
export class Gateway {
  /** Each runs in every page. The page's policy allows them, since they seem to come from its own host. */
  scripts = [];
  /** `{ matches(url), handle(route) }` */
  routes = [];
  #listener = createServer((incoming, outgoing) =>
    this.#answer(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  #tunnels = new Set();
  #hosts;
  #report;

  /** `hosts` are the names that stand for loopback. `report` is given an event's name and its subject. */
  constructor(hosts, report) {
    this.#hosts = hosts;
    this.#report = report;
    this.#listener.on('upgrade', (incoming, near) => this.#upgrade(incoming, near));
  }

  /** Gives the address that it listens on. */
  async start() {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    return `127.0.0.1:${this.#listener.address().port}`;
  }

  close() {
    for (const socket of this.#tunnels) socket.destroy();
    this.#listener.closeAllConnections();
    this.#listener.close();
  }

  async #answer(incoming, outgoing) {
    const { method, url } = incoming;
    const { hostname, pathname } = new URL(url);
    if (!this.#hosts.includes(hostname)) return outgoing.destroy();
    if (pathname === SCRIPT_PATH)
      return outgoing.writeHead(200, { 'content-type': 'text/javascript' }).end(this.scripts.join(';\n'));
    if (pathname === REPORT_PATH) {
      this.#report(...(await json(incoming)));
      return outgoing.end();
    }
    const asked = { method: () => method, url: () => url };
    const relay = () =>
      this.#relay(incoming, outgoing).catch(() => {
        this.#report('requestfailed', asked);
        outgoing.destroy();
      });
    const fulfill = ({ json, status = 200 }) =>
      outgoing.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    const route = this.routes.findLast(({ matches }) => matches(url));
    return route ? route.handle({ request: () => asked, continue: relay, fulfill }) : relay();
  }

  async #relay(incoming, outgoing) {
    const { port, pathname, search } = new URL(incoming.url);
    const headers = { ...incoming.headers, 'accept-encoding': 'identity' };
    const options = {
      host: '127.0.0.1',
      port,
      path: pathname + search,
      method: incoming.method,
      headers,
      agent: false,
    };
    const [answer] = await once(incoming.pipe(request(options)), 'response');
    let body = await buffer(answer);
    if (answer.headers['content-type']?.startsWith('text/html'))
      body = String(body).replace(/<script/, `<script src="${SCRIPT_PATH}"></script>$&`);
    for (const name of ['content-length', 'transfer-encoding']) delete answer.headers[name];
    outgoing.writeHead(answer.statusCode, answer.headers).end(body);
  }

  #upgrade({ url, headers }, near) {
    const { hostname, port, pathname, search } = new URL(url);
    if (!this.#hosts.includes(hostname)) return near.destroy();
    const far = connect({ host: '127.0.0.1', port, noDelay: true });
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${pathname}${search} HTTP/1.1\r\n${lines.join('')}\r\n`);
    near.pipe(far).pipe(near);
    for (const [one, other] of [
      [near, far],
      [far, near],
    ])
      this.#tunnels.add(one.on('error', () => other.destroy()));
  }
}
