// Keys, mouse, touch and gamepad: steering the paddle, and pressing the action.

import { rightward } from '../draw/camera.js';
import type { Steering } from '../net/scene.js';

// Keys go by their place on the keyboard, so that any layout works.
const DIRECTION_KEYS: Record<string, number> = { ArrowLeft: -1, KeyA: -1, ArrowRight: 1, KeyD: 1 };
const ACTION_KEYS = ['Space', 'ArrowUp', 'KeyW'];
/** A pointer sends no more often than this, whatever the display's rate. */
const POINTER_MS = 15;
/** A flick rises by this many pixels within this time, and by more than it moves sideways. */
const FLICK = { pixels: 28, ms: 90 };
const STICK_DEAD_ZONE = 0.35;
/** A standard gamepad's buttons. */
export const PAD = { bottom: 0, rightTrigger: 7, start: 9, left: 14, right: 15 };

/** The pads that are plugged in. Some browsers offer none on plain http, and a page that frames the game may forbid them. */
function gamepads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad != null);
  } catch {
    return [];
  }
}

export const isPadDown = (button: number) => gamepads().some(({ buttons }) => buttons[button]?.pressed);

function padDirection() {
  for (const { axes, buttons } of gamepads()) {
    if (buttons[PAD.left]?.pressed || axes[0] < -STICK_DEAD_ZONE) return -1;
    if (buttons[PAD.right]?.pressed || axes[0] > STICK_DEAD_ZONE) return 1;
  }
  return 0;
}

const isWithin = ({ target }: Event, selector: string) =>
  target instanceof Element && !!target.closest(selector);

/** Whether the event is on the match screen, away from its buttons. */
export const isOnSurface = (event: Event) => isWithin(event, '#match') && !isWithin(event, 'button, a');

/** Whether the match is on the screen, with nothing over it. */
const isInView = () => !!document.getElementById('match') && !document.querySelector('dialog[open]');

/** Finds upward flicks in the path of a finger. */
export class FlickDetector {
  #path: { x: number; y: number; ms: number }[] = [];
  #rising = false;

  /** True once for each flick, at the point that completes it. */
  move(x: number, y: number, ms: number) {
    this.#path = [...this.#path.filter((point) => ms - point.ms <= FLICK.ms), { x, y, ms }];
    const was = this.#rising;
    this.#rising = this.#path.some((from) => from.y - y >= Math.max(FLICK.pixels, Math.abs(from.x - x)));
    return this.#rising && !was;
  }
}

/** What the controls steer. */
export interface Paddle {
  seat: number;
  /** The length of its wall. */
  size: number;
  /** One unit of a mode file, in the same measure. */
  unit: number;
  /** A second finger is then the action, and does not take the paddle over. */
  hasAction: boolean;
  /** While false, the action's keys keep their usual meanings. */
  isPlaying(): boolean;
  /** Where it is, as a share of its wall. */
  share(): number;
  /** How far across the court a point is, from 0 to 1. */
  shareAt(clientX: number): number;
  steer(steering: Steering): void;
  act(): void;
}

/** Directions are the screen's, and the device used last steers. Holding the action down is one press. */
export class Controls {
  #paddle;
  #listening = new AbortController();
  /** In the order pressed. The newest wins. */
  #held: string[] = [];
  #padDirection = 0;
  #padAction = true;
  /** Where a pointer wants the paddle, until that is sent. */
  #pointedAt: number | null = null;
  #pointerSentAt = -Infinity;
  /** The ids of the fingers that are down, in order of their right to steer. */
  #fingers: number[] = [];
  #flicks = new FlickDetector();
  /** The pointer that `#dragOffset` belongs to. */
  #dragging: number | null = null;
  /** The offset from the finger to the paddle, as a share of the court. */
  #dragOffset = 0;

  constructor(paddle: Paddle) {
    this.#paddle = paddle;
    const options = { signal: this.#listening.signal };
    const releaseAll = () => this.#release(() => true);
    addEventListener('keydown', (event) => this.#press(event), options);
    addEventListener('keyup', ({ code }) => this.#release((held) => held === code), options);
    addEventListener('blur', releaseAll, options);
    document.addEventListener('visibilitychange', releaseAll, options);
    // A context menu swallows the keyup of any key that is down, and a browser may open one though asked not to.
    addEventListener('contextmenu', releaseAll, options);
    addEventListener('contextmenu', (event) => isOnSurface(event) && event.preventDefault(), options);
    addEventListener('pointerdown', (event) => this.#land(event), options);
    addEventListener('pointermove', (event) => this.#point(event), options);
    addEventListener('pointerup', (event) => this.#lift(event), options);
    addEventListener('pointercancel', (event) => this.#lift(event), options);
    // A click comes only on release, which is too late. One with no count is a screen reader's.
    addEventListener('click', (event) => !event.detail && isWithin(event, '#smash') && this.#act(), options);
  }

  close() {
    this.#listening.abort();
  }

  /** Reads the gamepad and sends any pending pointer target. Call it before each frame is computed. */
  poll(now: number) {
    const hasFocus = document.hasFocus();
    const direction = hasFocus ? padDirection() : 0;
    if (direction !== this.#padDirection) this.#move((this.#padDirection = direction));
    if (this.#pointedAt != null && now - this.#pointerSentAt >= POINTER_MS) {
      this.#paddle.steer({ target: this.#pointedAt });
      this.#pointedAt = null;
      this.#pointerSentAt = now;
    }
    const wasDown = this.#padAction;
    this.#padAction = hasFocus && (isPadDown(PAD.bottom) || isPadDown(PAD.rightTrigger));
    if (this.#padAction && !wasDown) this.#act();
  }

  get #canAct() {
    return this.#paddle.hasAction && this.#paddle.isPlaying() && isInView();
  }

  #act() {
    if (this.#canAct) this.#paddle.act();
  }

  #press(event: KeyboardEvent) {
    const { code } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (DIRECTION_KEYS[code] && isInView()) {
      event.preventDefault();
      if (!this.#held.includes(code)) this.#hold([...this.#held, code]);
    } else if (ACTION_KEYS.includes(code) && this.#canAct) {
      event.preventDefault();
      if (!event.repeat) this.#act();
    }
  }

  #release(isUp: (code: string) => boolean) {
    if (this.#held.some(isUp)) this.#hold(this.#held.filter((code) => !isUp(code)));
  }

  #hold(codes: string[]) {
    this.#held = codes;
    this.#move(DIRECTION_KEYS[codes.at(-1) ?? ''] ?? 0);
  }

  #move(direction: number) {
    this.#pointedAt = null;
    this.#paddle.steer({ direction: direction && direction * rightward(this.#paddle.seat) });
  }

  #land(event: PointerEvent) {
    if (isWithin(event, '#smash')) this.#act();
    if (!isOnSurface(event)) return;
    if (event.pointerType === 'mouse') {
      if (!event.button) this.#act();
    } else {
      if (this.#paddle.hasAction) this.#fingers.push(event.pointerId);
      else this.#fingers.unshift(event.pointerId);
      if (event.pointerId !== this.#fingers[0]) return this.#act();
      this.#flicks = new FlickDetector();
    }
    this.#dragging = null;
    this.#point(event);
  }

  #lift({ pointerId }: PointerEvent) {
    if (pointerId === this.#fingers[0]) this.#flicks = new FlickDetector();
    this.#fingers = this.#fingers.filter((finger) => finger !== pointerId);
  }

  #point(event: PointerEvent) {
    const { pointerId, pointerType, clientX, clientY, timeStamp } = event;
    const isFirstFinger = pointerId === this.#fingers[0];
    if (isFirstFinger && this.#flicks.move(clientX, clientY, timeStamp)) this.#act();
    if (this.#held.length || !isOnSurface(event) || (pointerType === 'touch' && !isFirstFinger)) return;
    const { seat, size, unit } = this.#paddle;
    const share = this.#paddle.shareAt(clientX);
    if (pointerType === 'mouse') {
      this.#dragOffset = 0;
    } else if (pointerId !== this.#dragging) {
      // A thumb beside the court, as on a phone held sideways, drags the paddle from where it is.
      const paddle = 0.5 + (this.#paddle.share() - 0.5) * rightward(seat);
      this.#dragOffset = share < 0 || share > 1 ? paddle - share : 0;
    }
    this.#dragging = pointerId;
    const wanted = Math.max(0, Math.min(1, share + this.#dragOffset));
    // A unit is about a pixel. Finer targets would show nothing, and make the replay a third larger.
    this.#pointedAt = unit * Math.round((size / unit) * (0.5 + (wanted - 0.5) * rightward(seat)));
  }
}
