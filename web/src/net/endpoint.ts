// What the network code is handed of its surroundings.

/** The part of the global scope that tells the time. A test gives its own. */
export interface Clock {
  performance: { now(): number };
  setTimeout(run: () => void, ms: number): number;
  clearTimeout(timer: number): void;
}

/** What the connection runs on. Under Node, `WebSocket` is the class of the `ws` package. */
export interface Endpoint {
  url: string;
  protocols?: string[];
  WebSocket: typeof WebSocket;
  /** Absent on plain http, in older browsers and under Node. */
  WebTransport?: typeof WebTransport;
  clock: Clock;
}
