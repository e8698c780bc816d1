/** An endpoint whose sockets and clock the test works by hand. */
export function fakeEndpoint() {
  const timers = new Map();
  const sockets = [];
  let now = 0;
  let lastTimer = 0;
  const clock = {
    performance: { now: () => now },
    setTimeout: (run, ms) => (timers.set(++lastTimer, { run, at: now + ms }), lastTimer),
    clearTimeout: (timer) => timers.delete(timer),
  };
  class WebSocket {
    OPEN = 1;
    readyState = 0;
    sent = [];
    constructor() {
      sockets.push(this);
    }
    send(data) {
      this.sent.push(typeof data === 'string' ? JSON.parse(data) : data);
    }
    close(code) {
      this.closedWith = code;
    }
    accept() {
      this.readyState = 1;
      this.onopen();
      return this;
    }
    say(message) {
      this.onmessage({ data: JSON.stringify(message) });
      return this;
    }
    welcome() {
      return this.accept().say({ type: 'welcome', room: 'BCDFGH', seat: 2, token: 'secret' });
    }
    refuse(code, closeCode) {
      this.say({ type: 'error', code, message: 'Because.' }).onclose({ code: closeCode });
    }
  }
  function pass(ms) {
    for (const end = now + ms; now < end; now++) {
      for (const [timer, { run, at }] of [...timers]) if (at <= now && timers.delete(timer)) run();
    }
  }
  return { endpoint: { url: 'ws://game/ws', WebSocket, clock }, sockets, timers, pass };
}
