import { createSocket } from 'node:dgram';
import { once } from 'node:events';

/** Passes UDP on to a server's port, as a router does, at an address that outlasts a restart. */
export class UdpRelay {
  /** It drops everything, either way, as a firewall does. */
  isBlocked = false;
  /** How many packets clients have sent to it. */
  packets = 0;
  #near = createSocket('udp4');
  /** The socket that faces the server, by the client's port. */
  #far = new Map();

  /** `serverUrl` gives null while the server is down. */
  async start(serverUrl) {
    this.#near.on('message', (packet, { port }) => {
      this.packets++;
      if (!this.isBlocked && serverUrl())
        this.#farFor(port).send(packet, new URL(serverUrl()).port, '127.0.0.1');
    });
    await once(this.#near.bind(0, '127.0.0.1'), 'listening');
    this.address = `127.0.0.1:${this.#near.address().port}`;
    return this;
  }

  close() {
    for (const socket of [this.#near, ...this.#far.values()]) socket.removeAllListeners('message').close();
  }

  #farFor(port) {
    if (!this.#far.has(port)) {
      const far = createSocket('udp4').bind(0, '127.0.0.1');
      far.on('message', (packet) => this.isBlocked || this.#near.send(packet, port, '127.0.0.1'));
      this.#far.set(port, far);
    }
    return this.#far.get(port);
  }
}
