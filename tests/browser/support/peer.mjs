import WebSocket from 'ws';
import { View } from '../../../web/src/net/view.js';
import { until } from './until.mjs';

/** A client with no browser. It fills a seat, or as a spectator tells what is true on the server. */
export class Peer {
  updates = [];
  #socket;

  constructor(server, join) {
    this.#socket = new WebSocket(`${server.url.replace('http', 'ws')}ws`);
    this.#socket.on('open', () => this.send({ type: 'join', protocol: 1, name: 'Peer', ...join }));
    this.#socket.on('error', (error) => (this.error = error));
    this.#socket.on('message', (data) => {
      const message = JSON.parse(data);
      this[message.type] = message;
      if (message.type === 'welcome') this.view = new View(message.rules.team);
      if (message.type === 'batch') {
        this.view.apply(message);
        this.updates.push(...message.updates);
      }
    });
  }

  async joined() {
    await until(() => this.room || this.error);
    if (this.error) throw new Error(this.error.message);
    return this;
  }

  send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  /** Where a seat's paddle has come to rest, as a share of its wall. NaN while it moves. */
  restingAt(seat) {
    const paddle = this.view.snapshot.players[seat]?.paddle;
    return paddle?.velocity === 0 ? paddle.position / this.welcome.arena.size : NaN;
  }

  close() {
    this.#socket.terminate();
  }
}
