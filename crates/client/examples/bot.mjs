// A bot that plays one match by following the nearest ball. It needs no package.
//
// node bot.mjs ws://127.0.0.1:8080/ws [ROOM]        (Node.js 20 also needs --experimental-websocket)
const [url, room] = process.argv.slice(2);
const socket = new WebSocket(url);
/** @param {object} message */
const send = (message) => socket.send(JSON.stringify(message));
/** @type {Map<number, {tick: number, x: number, y: number, vx: number, vy: number}>} Each ball's newest course. */
const balls = new Map();
let seat = 0;
let seq = 0;

socket.onopen = () => {
  send({ type: 'join', protocol: 1, name: 'Scripty', bot: true, room });
  send({ type: 'ready' });
};
socket.onerror = () => fail(`The connection to ${url} failed.`);
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === 'welcome') seat = message.seat;
  if (message.type === 'batch') play(message);
  if (message.type === 'error') fail(message.message);
  if (message.type === 'game_over') {
    console.log(`${message.reason} I scored ${message.scores[seat]}.`);
    send({ type: 'leave' });
  }
};

/** @param {{tick: number, updates: any[], snapshot?: {balls: any[]}}} batch */
function play({ tick, updates, snapshot }) {
  for (const update of updates) {
    if (update.type === 'ball') balls.set(update.id, update);
    if (update.type === 'remove') balls.delete(update.id);
  }
  if (snapshot) balls.clear();
  for (const { id, course } of snapshot?.balls ?? []) balls.set(id, { tick, ...course });

  const places = [...balls.values()].map((b) => [b.x + b.vx * (tick - b.tick), b.y + b.vy * (tick - b.tick)]);
  /** @param {number[]} place Seats are 0 right, 1 top, 2 left and 3 bottom. */
  const distance = ([x, y]) => [-x, y, x, -y][seat];
  const [nearest] = places.sort((a, b) => distance(a) - distance(b));
  if (nearest) send({ type: 'input', seq: ++seq, target: nearest[seat % 2 ? 0 : 1] });
}

/** @param {string} reason */
function fail(reason) {
  console.error(reason);
  process.exit(1);
}
