// Takes the place of `Session` in the whole page. It steers by the page's own keys and mouse, and the page draws.

import { WALL_SHARE, rightward } from '../../../web/src/draw/camera.js';
import { Player } from './player.mjs';

const KEYS = { '-1': 'ArrowLeft', 1: 'ArrowRight' };
const key = (type, code) => code && dispatchEvent(new KeyboardEvent(type, { code }));

export class Session extends Player {
  #held;

  constructor(endpoint, join, onChange) {
    super(endpoint, join, onChange, { pointer: location.hash === '#pointer' });
    globalThis.crowd = { players: [this] };
  }

  move({ direction, target }) {
    const { seat, arena } = this.welcome;
    key('keyup', this.#held);
    key('keydown', (this.#held = KEYS[direction * rightward(seat)]));
    const court = document.getElementById('court');
    if (target == null || !court) return;
    const { left, width } = court.getBoundingClientRect();
    const share = 0.5 + (target / arena.size - 0.5) * rightward(seat);
    const clientX = left + width * (WALL_SHARE + share * (1 - 2 * WALL_SHARE));
    court.dispatchEvent(new PointerEvent('pointermove', { pointerType: 'mouse', clientX, bubbles: true }));
  }

  swing() {
    key('keydown', 'Space');
  }
}
