// Many players on the page's network code, who draw nothing. It runs in Chromium and under Node.

import { Player } from './player.mjs';

const FRAME_MS = 1000 / 60;

export class Crowd {
  #players = [];
  #timers = [];

  join(endpoint, room, pointer) {
    const player = new Player(endpoint, { name: 'Bench', room }, () => {}, { pointer });
    this.#players.push(player);
    // A timer's period is whole milliseconds, so each frame is timed by itself.
    const index = this.#timers.length;
    let due = performance.now() + Math.random() * FRAME_MS;
    const frame = () => {
      player.frame();
      due += FRAME_MS * Math.max(1, Math.ceil((performance.now() - due) / FRAME_MS));
      this.#timers[index] = setTimeout(frame, due - performance.now());
    };
    frame();
  }

  get players() {
    return this.#players;
  }

  close() {
    this.#timers.forEach(clearTimeout);
    for (const player of this.#players) player.leave();
  }
}
