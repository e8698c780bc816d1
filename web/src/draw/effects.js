/** @import { Lens } from './lens.js' */

import { INK, PALE_SEAT, TURN, WHITE, circle, inkOf, stamp, widthOf, write } from './inks.js';
import { atWall } from './walls.js';

/** Past this the oldest go, so that a busy moment costs no more than this. */
const MOST_EFFECTS = 160;

/** @typedef {(pen: CanvasRenderingContext2D, age: number) => void} Paint `age` runs from 0 to 1. */

/** @param {number} age */
const eased = (age) => 1 - (1 - age) ** 3;

/** Short-lived marks. Each is a function of its age, so the display's rate changes nothing. */
export class Effects {
  /** @type {{ born: number, ms: number, paint: Paint }[]} */
  #live = [];
  /** Words lie over all else. @type {{ born: number, ms: number, paint: Paint }[]} */
  #words = [];
  /** The frame's time, at which new effects are born. */
  now = 0;
  /** Reduced motion: nothing flies or swells, and words stand still. */
  calm = false;

  clear() {
    this.#live = [];
    this.#words = [];
  }

  /** @param {CanvasRenderingContext2D} pen */
  draw(pen) {
    [this.#live, this.#words] = [this.#live, this.#words].map((effects) =>
      effects.slice(-MOST_EFFECTS).filter(({ born, ms, paint }) => {
        const age = (this.now - born) / ms;
        if (age < 1) paint(pen, age);
        return age < 1;
      }),
    );
    pen.globalAlpha = 1;
  }

  /** @type {(lens: Lens, at: [number, number], ink: string, count: number) => void} */
  shatter({ dot }, [x, y], ink, count) {
    if (this.calm) return;
    const shards = Array.from({ length: count }, () => ({
      heading: Math.random() * TURN,
      distance: dot * (25 + Math.random() * 55),
      size: dot * (5 + Math.random() * 8),
    }));
    this.#add(550, (pen, age) => {
      pen.globalAlpha = 1;
      pen.fillStyle = ink;
      pen.beginPath();
      for (const { heading, distance, size } of shards) {
        const [across, down] = [Math.cos(heading), Math.sin(heading)].map(
          (part) => part * distance * eased(age),
        );
        for (let corner = 0; corner < 3; corner++) {
          const angle = heading + age * 6 + corner * 2.2;
          const radius = size * (1 - age);
          pen[corner ? 'lineTo' : 'moveTo'](
            x + across + Math.cos(angle) * radius,
            y + down + Math.sin(angle) * radius,
          );
        }
      }
      pen.fill();
    });
  }

  /** @type {(lens: Lens, at: [number, number], ink: string, dots: number) => void} */
  ring({ dot }, [x, y], ink, dots) {
    if (this.calm) return;
    this.#add(380, (pen, age) => {
      pen.globalAlpha = 1;
      pen.strokeStyle = ink;
      pen.lineWidth = dot * 7 * (1 - age) + 0.1;
      circle(pen, x, y, dot * dots * (0.2 + 0.8 * eased(age)));
      pen.stroke();
    });
  }

  /** @type {(lens: Lens, cell: number) => void} */
  glint(lens, cell) {
    const [left, top, width, height] = lens.cellBox(cell);
    this.#add(180, (pen, age) => {
      pen.globalAlpha = 0.7 * (1 - age);
      pen.fillStyle = WHITE;
      pen.fillRect(left, top, width, height);
    });
  }

  /**
   * Ink floods in from a wall, in bands.
   * @type {(lens: Lens, seat: number, ink: string, dots: number) => void}
   */
  flood(lens, seat, ink, dots) {
    this.#add(480, (pen, age) => {
      const depth = lens.dot * dots * (this.calm ? 0.3 : eased(age));
      pen.globalAlpha = 0.24 * (1 - age);
      pen.fillStyle = ink;
      atWall(pen, lens, seat, () => {
        for (const share of [1, 0.55, 0.25]) pen.fillRect(-lens.reach, 0, lens.reach * 2, -depth * share);
      });
    });
  }

  /**
   * A tag in a seat's colour, or a white one.
   * @type {(lens: Lens, at: [number, number], text: string, seat: number | null | undefined, dots: number) => void}
   */
  word({ dot, pixels }, [x, y], text, seat, dots) {
    const size = dot * dots;
    const [height, markWidth] = [size * 1.3, seat == null ? 0 : size * 0.8];
    let width = 0;
    /** @type {Paint} */
    const paint = (pen, age) => {
      width ||= widthOf(pen, text, size) + markWidth + size * 0.6;
      const left = Math.max(dot * 20, Math.min(x - width / 2, pixels - width - dot * 20));
      const middle = Math.max(y, dot * 70) - (this.calm ? 0 : dot * 28 * eased(age));
      pen.globalAlpha = Math.min(1, (1 - age) * 5);
      pen.fillStyle = seat == null ? WHITE : inkOf(seat);
      pen.strokeStyle = INK;
      pen.lineWidth = dot * 2.5;
      pen.beginPath();
      pen.roundRect(left, middle - height / 2, width, height, size * 0.3);
      pen.fill();
      pen.stroke();
      pen.fillStyle = seat == null || seat === PALE_SEAT ? INK : WHITE;
      write(pen, text, left + (width + markWidth) / 2, middle + size * 0.04, size);
      if (seat != null) stamp(pen, seat, left + size * 0.58, middle, size * 0.3);
    };
    this.#words.push({ born: this.now, ms: 750 + text.length * 45, paint });
  }

  /** @type {(ms: number, paint: Paint) => void} */
  #add(ms, paint) {
    this.#live.push({ born: this.now, ms, paint });
  }
}
