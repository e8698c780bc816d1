// One WebTransport session at a time, of which only the datagrams are used.

import type { DatagramOffer } from '../../../types/wire';
import type { Endpoint } from '../endpoint.js';

/** A session that does not open is tried again after this long, and then after twice as long each time. */
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 300_000;
/** Each way, this many datagrams may wait in the browser. Any more are lost, as on the network. */
const MOST_QUEUED = 32;

/** Safari has only `createWritable`. Chrome and Firefox have `writable`. */
type Datagrams = WebTransportDatagramDuplexStream & { createWritable?: () => WritableStream };

const ignore = () => {};

export class Transport {
  #endpoint;
  #receive;
  #session: WebTransport | null = null;
  #writer: WritableStreamDefaultWriter | null = null;
  #timer = 0;

  constructor(endpoint: Endpoint, receive: (datagram: Uint8Array) => void) {
    this.#endpoint = endpoint;
    this.#receive = receive;
  }

  /** Takes the place of any earlier session. When one ends after it has opened, the server makes a new offer. */
  async open(offer: DatagramOffer, retryMs = FIRST_RETRY_MS) {
    this.close();
    let session = null;
    try {
      session = this.#session = this.#connect(offer);
      session.closed.catch(ignore);
      await session.ready;
    } catch {
      if (session !== this.#session) return;
      const retry = () => this.open(offer, Math.min(2 * retryMs, LONGEST_RETRY_MS));
      this.#timer = this.#endpoint.clock.setTimeout(retry, retryMs);
      return;
    }
    if (session === this.#session) await this.#run(session).catch(ignore);
    if (session === this.#session) this.close();
  }

  /** Drops it while there is no session. */
  send(datagram: Uint8Array) {
    if ((this.#writer?.desiredSize ?? 0) > -MOST_QUEUED) this.#writer?.write(datagram).catch(ignore);
  }

  close() {
    this.#endpoint.clock.clearTimeout(this.#timer);
    this.#session?.close();
    this.#session = this.#writer = null;
  }

  #connect({ host, port, path, hash }: DatagramOffer) {
    const { url, WebTransport } = this.#endpoint;
    const value = Uint8Array.from(hash?.match(/../g) ?? [], (digits) => parseInt(digits, 16));
    return new WebTransport!(`https://${host ?? new URL(url).hostname}:${port}${path}`, {
      // Or Safari might settle for TCP.
      requireUnreliable: true,
      ...(hash && { serverCertificateHashes: [{ algorithm: 'sha-256', value }] }),
    });
  }

  async #run(session: WebTransport) {
    const datagrams: Datagrams = session.datagrams;
    // By default only one may wait to be read, and a keyframe can be four. The setting has an old name and a new one.
    Object.assign(datagrams, {
      incomingHighWaterMark: MOST_QUEUED,
      incomingMaxBufferedDatagrams: MOST_QUEUED,
    });
    this.#writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    const reader = datagrams.readable.getReader();
    for (;;) {
      const { value, done } = await reader.read();
      if (done || session !== this.#session) return;
      this.#receive(value);
    }
  }
}
