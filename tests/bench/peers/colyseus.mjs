// A cut-down game on Colyseus: 4 paddles, 6 balls and an 18 x 18 grid, with no scoring, power-ups or paddle contacts.
// Physics runs at 120 Hz, as four steps before each of 30 patches a second.
//
// colyseus.mjs PORT [CERTIFICATE KEY]
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { Room, Server } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';

const Ball = schema({ x: t.int16(), y: t.int16(), vx: t.int16(), vy: t.int16(), owner: t.int8() }, 'Ball');
const Paddle = schema({ at: t.int16(), score: t.int16() }, 'Paddle');
const State = schema({ balls: t.array(Ball), paddles: t.array(Paddle), grid: t.array('uint8') }, 'State');

class Game extends Room {
  maxClients = 4;
  patchRate = 1000 / 30;

  onCreate() {
    this.state = new State();
    this.directions = [0, 0, 0, 0];
    /** @type {{x: number, y: number, vx: number, vy: number}[]} */
    this.balls = [];
    this.grid = new Uint8Array(18 * 18);
    for (let cell = 0; cell < this.grid.length; cell++) {
      const inside = [(cell / 18) | 0, cell % 18].every((line) => line > 2 && line < 15);
      this.grid[cell] = inside && Math.random() < 0.55 ? 1 + Math.random() * 7 : 0;
      this.state.grid.push(this.grid[cell]);
    }
    for (let n = 0; n < 6; n++) {
      const angle = Math.random() * 2 * Math.PI;
      this.balls.push({ x: 60, y: 100 + n * 100, vx: 300 * Math.cos(angle), vy: 300 * Math.sin(angle) });
      this.state.balls.push(new Ball());
    }
    for (let seat = 0; seat < 4; seat++) {
      const paddle = new Paddle();
      paddle.at = 450;
      paddle.score = 0;
      this.state.paddles.push(paddle);
    }
    this.onMessage('d', (client, direction) => {
      this.directions[this.clients.indexOf(client)] = direction;
    });
    this.setSimulationInterval(() => this.step(), 1000 / 30);
  }

  step() {
    this.balls.forEach((ball, n) => {
      for (let tick = 0; tick < 4; tick++) {
        ball.x += ball.vx / 120;
        ball.y += ball.vy / 120;
        if (ball.x < 8) ball.vx = Math.abs(ball.vx);
        if (ball.x > 892) ball.vx = -Math.abs(ball.vx);
        if (ball.y < 8) ball.vy = Math.abs(ball.vy);
        if (ball.y > 892) ball.vy = -Math.abs(ball.vy);
        const cell = ((ball.y / 50) | 0) * 18 + ((ball.x / 50) | 0);
        if (this.grid[cell]) {
          this.state.grid[cell] = --this.grid[cell];
          ball.vx = -ball.vx;
        }
      }
      const shown = this.state.balls[n];
      shown.x = (ball.x * 16) | 0;
      shown.y = (ball.y * 16) | 0;
      shown.vx = ball.vx | 0;
      shown.vy = ball.vy | 0;
    });
    this.state.paddles.forEach((paddle, seat) => {
      paddle.at = Math.max(75, Math.min(825, paddle.at + this.directions[seat] * 16));
    });
  }
}

const [cert, key] = process.argv.slice(3).map((file) => readFileSync(file));
const transport = new WebSocketTransport(cert ? { server: createServer({ cert, key }) } : {});
const server = new Server({ transport, greet: false });
server.define('game', Game);
await server.listen(Number(process.argv[2]), '127.0.0.1');
