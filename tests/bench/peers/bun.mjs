// Rooms without a game on Bun, whose sockets are uWebSockets. It decodes every input, and each room of four is sent
// 64 bytes 30 times a second. The rooms take turns, as brickpong's do.
//
// bun.mjs PORT [CERTIFICATE KEY]
/* global Bun */

const SEATS = 4;
const TURNS = 4;
const TICK_MS = 1000 / 120;
const PAYLOAD = Buffer.alloc(64, 7);

const [port, ...files] = process.argv.slice(2);
const [cert, key] = files.map((file) => Bun.file(file));
/** The rooms' topics, by the turn on which they broadcast. */
const topics = Array.from({ length: TURNS }, () => new Set());
let seated = 0;

const server = Bun.serve({
  port: Number(port),
  hostname: '127.0.0.1',
  tls: cert && { cert, key },
  fetch: (request) => void server.upgrade(request, { data: {} }),
  websocket: {
    open(socket) {
      const room = Math.floor(seated++ / SEATS);
      topics[room % TURNS].add(`room ${room}`);
      socket.subscribe(`room ${room}`);
    },
    message(socket, json) {
      socket.data.newest = JSON.parse(json);
    },
  },
});

for (let turn = 0, due = performance.now(); ; turn = (turn + 1) % TURNS) {
  await Bun.sleep(Math.max(0, (due += TICK_MS) - performance.now()));
  for (const topic of topics[turn]) server.publish(topic, PAYLOAD);
}
