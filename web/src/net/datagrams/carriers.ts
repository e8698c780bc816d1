// Puts a channel's packets on datagrams, and on the WebSocket when those fail. It is fetched on the server's first offer.

import type { ClientMessage, DatagramOffer } from '../../../types/wire';
import type { Endpoint } from '../endpoint.js';
import { Channel, type StreamRecord, encodeInput } from './channel.js';
import { Transport } from './transport.js';

/** Within this time of the last datagram, an acknowledgement waits for the next input, which is likely on its way. */
const ACK_WAITS_MS = 20;
/** Outside a match only a pong renews the proof, every 500 ms. */
const IN_USE_MS = 800;

interface Listener {
  record(record: StreamRecord): void;
  /** The server's stream cannot be read any further. */
  broken(): void;
}

/** It lasts as long as its socket. */
export class Carriers {
  /** The server has said `packets`. Until then the socket carries plain messages, and datagrams are dropped. */
  hasBegun = false;
  #clock;
  #socket;
  #listener;
  #channel = new Channel();
  #transport;
  #sentAt = -Infinity;
  #timer = 0;
  #isClosed = false;

  constructor(endpoint: Endpoint, socket: WebSocket, listener: Listener) {
    this.#clock = endpoint.clock;
    this.#socket = socket;
    this.#listener = listener;
    this.#transport = new Transport(endpoint, (datagram) => this.hasBegun && this.receive(datagram, true));
  }

  get usesDatagrams() {
    return this.#now < this.#channel.provenAt + IN_USE_MS;
  }

  accept(offer: DatagramOffer) {
    this.#transport.open(offer);
  }

  /** The first packet on the socket tells the server that no more plain inputs will come. */
  begin() {
    this.hasBegun = true;
    this.#writeToSocket();
  }

  /** False for a message that is to go on the socket as plain text. */
  send(message: ClientMessage) {
    if (!this.hasBegun || (message.type !== 'input' && message.type !== 'ping')) return false;
    if (message.type === 'ping' && this.#channel.isProven(this.#now)) {
      // It stays out of the stream, where a repeat would make the way seem longer than it is.
      this.#transport.send(new TextEncoder().encode(JSON.stringify(message)));
    } else {
      this.#channel.push(message.type === 'input' ? encodeInput(message) : JSON.stringify(message));
      this.#flush(true);
    }
    return true;
  }

  /** Sends what waits once more. On the socket an empty packet is enough to make TCP notice a loss. */
  repeat() {
    if (!this.#channel.isProven(this.#now)) this.#writeToSocket();
    this.#flush(true);
  }

  receive(packet: Uint8Array, isDatagram: boolean) {
    let records;
    try {
      records = this.#channel.receive(packet, isDatagram, this.#now);
    } catch {
      return this.#listener.broken();
    }
    // Any record may be the one that ends the connection.
    for (const record of records) if (!this.#isClosed) this.#listener.record(record);
    if (!this.#isClosed) this.#flush(false);
  }

  close() {
    this.#isClosed = true;
    this.#clock.clearTimeout(this.#timer);
    this.#transport.close();
  }

  get #now() {
    return this.#clock.performance.now();
  }

  #writeToSocket() {
    const packets = this.#channel.socketPackets();
    if (this.#socket.readyState === this.#socket.OPEN)
      for (const packet of packets) this.#socket.send(packet);
  }

  /** Sends what is due, and sets the timer for what will be. */
  #flush(isUrgent: boolean) {
    const [channel, now] = [this.#channel, this.#now];
    const ackAt = () => (channel.owesAck ? this.#sentAt + ACK_WAITS_MS : Infinity);
    const socketAt = () => channel.deadline ?? Infinity;
    if (socketAt() <= now) this.#writeToSocket();
    if (isUrgent || ackAt() <= now) {
      this.#sentAt = now;
      for (const datagram of channel.datagrams()) this.#transport.send(datagram);
    }
    const wait = Math.ceil(Math.min(ackAt(), socketAt()) - now);
    this.#clock.clearTimeout(this.#timer);
    if (wait < Infinity) this.#timer = this.#clock.setTimeout(() => this.#flush(false), wait);
  }
}
