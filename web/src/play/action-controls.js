import { onControl } from './controls.js';
import { FlickDetector } from './flick.js';
import { isPadActionDown } from './gamepads.js';

/** By place on the keyboard, so that any layout works. */
const KEYS = ['Space', 'ArrowUp', 'KeyW'];

/**
 * The ways to press the action: a key, a click, its button, a second finger, a flick of the first, and a gamepad.
 * Holding any of them down is one press.
 */
export class ActionControls {
  /** While false, presses do nothing, and the keys keep their usual meanings. */
  enabled = false;
  #act;
  #listening = new AbortController();
  #flicks = new FlickDetector();
  /** The fingers that are down away from any button. The first one steers. @type {number[]} */
  #fingers = [];
  #padDown = true;

  /**
   * @param {HTMLElement} surface
   * @param {HTMLElement} button It lies within the surface.
   * @param {() => void} act
   */
  constructor(surface, button, act) {
    this.#act = () => this.#isLive && act();
    const options = { signal: this.#listening.signal };
    addEventListener('keydown', (event) => this.#press(event), options);
    // A click comes only on release, which is too late. One with no count is a screen reader's.
    button.addEventListener('pointerdown', () => this.#act(), options);
    button.addEventListener('click', ({ detail }) => detail || this.#act(), options);
    surface.addEventListener('pointerdown', (event) => this.#land(event), options);
    surface.addEventListener('pointermove', (event) => this.#move(event), options);
    addEventListener('pointerup', (event) => this.#lift(event), options);
    addEventListener('pointercancel', (event) => this.#lift(event), options);
  }

  close() {
    this.#listening.abort();
  }

  /** Reads the gamepad. Call it before each frame is computed. */
  poll() {
    const was = this.#padDown;
    this.#padDown = document.hasFocus() && isPadActionDown();
    if (this.#padDown && !was) this.#act();
  }

  get #isLive() {
    return this.enabled && !document.querySelector('dialog[open]');
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (!KEYS.includes(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!this.#isLive) return;
    event.preventDefault();
    if (!event.repeat) this.#act();
  }

  /** @param {PointerEvent} event */
  #land(event) {
    if (onControl(event) || event.button) return;
    if (event.pointerType === 'mouse' || this.#fingers.push(event.pointerId) > 1) return void this.#act();
    this.#flicks = new FlickDetector();
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move({ pointerId, clientX, clientY, timeStamp }) {
    if (pointerId === this.#fingers[0] && this.#flicks.move(clientX, clientY, timeStamp)) this.#act();
  }

  /** @param {PointerEvent} event */
  #lift({ pointerId }) {
    if (pointerId === this.#fingers[0]) this.#flicks = new FlickDetector();
    this.#fingers = this.#fingers.filter((finger) => finger !== pointerId);
  }
}
