// What `probe` does, in Colyseus's own protocol: holds clients against a loopback server and reports their cost.
//
// load.mjs PORT CLIENTS SECONDS SERVER_PID INPUT_HZ
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import WebSocket from 'ws';

const JOIN_ROOM = 10;
const ROOM_DATA = 13;
/** The message "d" with -1, 0, 1 and 0, in MessagePack. */
const INPUTS = [0xff, 0, 1, 0].map((direction) => Buffer.from([ROOM_DATA, 0xa1, 100, direction]));
/** Up to this rate an input waits for the next frame, as in `probe`. */
const SLOW_INPUT_HZ = 10;

const [port, clients, seconds, pid, inputHz] = process.argv.slice(2).map(Number);
const inputPeriodMs = 1000 / inputHz;
const seen = { measuring: false, frames: 0, bytes: 0, failed: 0, gaps: /** @type {number[]} */ ([]) };

/** @returns {number} */
function cpuSeconds() {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** @returns {number} */
function residentKib() {
  return Number(readFileSync(`/proc/${pid}/statm`, 'utf8').split(' ')[1]) * 4;
}

/** @param {number} turn Which input to begin with. */
async function join(turn) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const seat = await (await fetch(`http://127.0.0.1:${port}/matchmake/joinOrCreate/game`, request)).json();
  const room = seat.room ?? seat;
  const socket = new WebSocket(`ws://127.0.0.1:${port}/${room.processId}/${room.roomId}?sessionId=${seat.sessionId}`);
  let joined = false;
  let lastFrame = 0;
  let nextInput = performance.now() + Math.random() * inputPeriodMs;
  const sendInput = () => {
    nextInput += inputPeriodMs;
    socket.send(INPUTS[turn++ % INPUTS.length]);
    if (inputHz > SLOW_INPUT_HZ) setTimeout(sendInput, nextInput - performance.now());
  };
  socket.on('message', (message) => {
    const now = performance.now();
    if (!joined && (message[0] & 31) === JOIN_ROOM) {
      joined = true;
      socket.send(Buffer.from([JOIN_ROOM]));
      if (inputHz > SLOW_INPUT_HZ) sendInput();
      return;
    }
    if (inputHz <= SLOW_INPUT_HZ && now >= nextInput) sendInput();
    if (seen.measuring) {
      seen.frames++;
      seen.bytes += message.length + 2;
      if (lastFrame) seen.gaps.push(now - lastFrame);
      lastFrame = now;
    }
  });
  socket.on('close', () => seen.failed++);
  // A close follows every error.
  socket.on('error', () => {});
}

const emptyKib = residentKib();
for (let n = 0; n < clients; n++) await join(n);
await sleep(3000);
const cpuBefore = cpuSeconds();
seen.measuring = true;
await sleep(seconds * 1000);
seen.measuring = false;
const cores = (cpuSeconds() - cpuBefore) / seconds;
seen.gaps.sort((a, b) => a - b);
console.log(
  JSON.stringify({
    clients,
    failed: seen.failed,
    server_cores: Number(cores.toFixed(3)),
    cpu_us_per_client_s: Math.round((cores * 1e6) / clients),
    kib_per_client: Number(((residentKib() - emptyKib) / clients).toFixed(1)),
    frames_per_s: Number((seen.frames / clients / seconds).toFixed(1)),
    bytes_per_s: Math.round(seen.bytes / clients / seconds),
    gap_p99_ms: Number(seen.gaps[(seen.gaps.length * 0.99) | 0]?.toFixed(1)),
  }),
);
process.exit(0);
