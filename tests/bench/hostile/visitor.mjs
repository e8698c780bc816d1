import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import WebSocket from 'ws';

export const newKey = () => randomBytes(16).toString('hex');

/** Someone at one address, as a proxy on loopback passes them on. It counts the bytes that the server sends them. */
export class Visitor {
  #agent = new Agent({ keepAlive: true });
  #open = new Set();
  #closedBytes = { http: 0, sockets: 0 };
  /** How often each error's code was met. */
  refusals = {};

  constructor(url, address) {
    Object.assign(this, { url, address });
  }

  /** Gives the status, the body's bytes, and the body if it is JSON. */
  async ask(method, path, body, key) {
    const headers = { 'x-forwarded-for': this.address(), ...(key && { authorization: `Bearer ${key}` }) };
    const asked = request(new URL(path, this.url), { method, headers, agent: this.#agent });
    const [answer] = await once(asked.end(body && JSON.stringify(body)), 'response');
    const bytes = Buffer.concat(await answer.toArray());
    this.#closedBytes.http += bytes.length + answer.rawHeaders.join(': ').length;
    const json = answer.headers['content-type'] === 'application/json' ? JSON.parse(bytes) : undefined;
    if (answer.statusCode >= 400) this.#note(json?.code ?? answer.statusCode);
    return { status: answer.statusCode, bytes, json };
  }

  /** The page, and the scripts and styles that it names. */
  async pageFiles() {
    const page = (await this.ask('GET', '')).bytes.toString();
    return ['', ...[...page.matchAll(/(?:src|href)="([\w./-]+\.(?:js|css))"/g)].map(([, file]) => file)];
  }

  /** A socket that has sent this `join`, or with none is only open. Each text message is an event named by its type. */
  async join(join, path = 'ws') {
    const socket = new WebSocket(new URL(path, this.url), { headers: { 'x-forwarded-for': this.address() } });
    socket.on('error', () => {});
    await once(socket, 'open');
    const stream = socket._socket;
    this.#open.add(stream);
    socket.ended = new Promise((resolve) => socket.once('close', resolve));
    socket.ended.then(() => this.#open.delete(stream) && (this.#closedBytes.sockets += stream.bytesRead));
    socket.say = (message) => socket.send(JSON.stringify(message));
    socket.on('message', (data, isBinary) => {
      if (isBinary || data.subarray(0, 15).equals(BATCH)) return socket.emit('batch');
      const message = JSON.parse(data);
      if (message.type === 'error') this.#note(message.code);
      else socket.emit(message.type, message);
    });
    /** The next message of this type. It fails if the socket closes first. */
    socket.next = (type) =>
      new Promise((resolve, reject) => {
        socket.once(type, resolve);
        socket.ended.then((code) => reject(new Error(`closed with ${code} before ${type}`)));
      });
    if (join) socket.say({ type: 'join', protocol: 1, name: 'Someone', format: 'binary', ...join });
    return socket;
  }

  get bytes() {
    const open = [...this.#open].reduce((sum, stream) => sum + stream.bytesRead, 0);
    return { ...this.#closedBytes, sockets: this.#closedBytes.sockets + open };
  }

  #note(code) {
    this.refusals[code] = (this.refusals[code] ?? 0) + 1;
  }
}

const BATCH = Buffer.from('{"type":"batch"');
