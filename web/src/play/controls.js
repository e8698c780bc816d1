/** @import { Steering } from '../net/scene.js' */

import { rightward } from '../draw/camera.js';
import { padDirection } from './gamepads.js';

/** By place on the keyboard, so that any layout works. @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
/** A pointer sends no more often than this, whatever the display's rate. */
const POINTER_MS = 15;

/**
 * @typedef {object} Paddle What the controls steer.
 * @property {number} seat
 * @property {number} size The length of its wall.
 * @property {number} unit One unit of a mode file, in the same measure.
 * @property {boolean} hasAction A second finger is then the action, and does not take the paddle over.
 * @property {() => number} position
 * @property {(clientX: number) => number} shareAt How far across the court a point is, from 0 to 1.
 * @property {(steering: Steering) => void} steer
 */

/** Keys, mouse, touch and gamepad. Directions are the screen's, and the device used last steers. */
export class Controls {
  #paddle;
  #listening = new AbortController();
  /** In the order pressed. The newest wins. @type {string[]} */
  #held = [];
  #padDirection = 0;
  /** Where a pointer wants the paddle, until that is sent. @type {number | null} */
  #pointedAt = null;
  #pointerSentAt = -Infinity;
  /** The ids of the fingers that are down, in order of their right to steer. @type {number[]} */
  #fingers = [];
  /** The pointer that `#dragOffset` belongs to. @type {number | null} */
  #dragging = null;
  /** The offset from the finger to the paddle, as a share of the court. */
  #dragOffset = 0;

  /**
   * @param {HTMLElement} surface Where a pointer steers. While it is hidden, nothing does.
   * @param {Paddle} paddle
   */
  constructor(surface, paddle) {
    this.#paddle = paddle;
    const options = { signal: this.#listening.signal };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (!KEYS[event.code] || event.ctrlKey || event.metaKey || event.altKey) return;
      if (surface.hidden || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      if (!this.#held.includes(event.code)) this.#hold([...this.#held, event.code]);
    };
    addEventListener('keydown', press, options);
    addEventListener('keyup', ({ code }) => this.#release((held) => held === code), options);
    addEventListener('blur', () => this.#release(() => true), options);
    document.addEventListener('visibilitychange', () => this.#release(() => true), options);
    // A context menu swallows the keyup of any key that is down, and a browser may open one though asked not to.
    addEventListener('contextmenu', () => this.#release(() => true), options);
    surface.addEventListener('contextmenu', (event) => onControl(event) || event.preventDefault(), options);
    surface.addEventListener('pointerdown', (event) => this.#land(event), options);
    addEventListener('pointerup', (event) => this.#lift(event), options);
    addEventListener('pointercancel', (event) => this.#lift(event), options);
    surface.addEventListener('pointermove', (event) => this.#point(event), options);
  }

  close() {
    this.#listening.abort();
  }

  /**
   * Reads the gamepad and sends any pending pointer target. Call it before each frame is computed.
   * @param {number} now
   */
  poll(now) {
    const direction = document.hasFocus() ? padDirection() : 0;
    if (direction !== this.#padDirection) this.#move((this.#padDirection = direction));
    if (this.#pointedAt != null && now - this.#pointerSentAt >= POINTER_MS) {
      this.#paddle.steer({ target: this.#pointedAt });
      this.#pointedAt = null;
      this.#pointerSentAt = now;
    }
  }

  /** @param {(code: string) => boolean} released */
  #release(released) {
    if (this.#held.some(released)) this.#hold(this.#held.filter((code) => !released(code)));
  }

  /** @param {string[]} codes */
  #hold(codes) {
    this.#held = codes;
    this.#move(KEYS[codes.at(-1) ?? ''] ?? 0);
  }

  /** @param {number} direction On the screen. */
  #move(direction) {
    this.#pointedAt = null;
    this.#paddle.steer({ direction: direction && direction * rightward(this.#paddle.seat) });
  }

  /** @param {PointerEvent} event */
  #land(event) {
    if (onControl(event)) return;
    if (event.pointerType === 'touch') {
      if (this.#paddle.hasAction) this.#fingers.push(event.pointerId);
      else this.#fingers.unshift(event.pointerId);
      if (event.pointerId !== this.#fingers[0]) return;
    }
    this.#dragging = null;
    this.#point(event);
  }

  /** @param {PointerEvent} event */
  #lift({ pointerId }) {
    this.#fingers = this.#fingers.filter((finger) => finger !== pointerId);
  }

  /** @param {PointerEvent} event */
  #point(event) {
    if (this.#held.length || onControl(event)) return;
    if (event.pointerType === 'touch' && event.pointerId !== this.#fingers[0]) return;
    const { seat, size, unit, position, shareAt } = this.#paddle;
    const share = shareAt(event.clientX);
    if (event.pointerType === 'mouse') {
      this.#dragOffset = 0;
    } else if (event.pointerId !== this.#dragging) {
      // A thumb beside the court, as on a phone held sideways, drags the paddle from where it is.
      this.#dragOffset =
        share < 0 || share > 1 ? 0.5 + (position() / size - 0.5) * rightward(seat) - share : 0;
    }
    this.#dragging = event.pointerId;
    const wanted = Math.max(0, Math.min(1, share + this.#dragOffset));
    // A unit is about a pixel. Finer targets would show nothing, and make the replay a third larger.
    this.#pointedAt = unit * Math.round((size / unit) * (0.5 + (wanted - 0.5) * rightward(seat)));
  }
}

/**
 * Whether the event is on a button or a link.
 * @param {Event} event
 */
export function onControl({ target }) {
  return target instanceof Element && target.closest('button, a');
}
