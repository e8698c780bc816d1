/** @import { Camera } from './camera.js' */

import { TURN, circle, fillSeatShape, fillText, textWidth } from './canvas.js';
import { INK, WHITE, textColourOn } from './palette.js';
import { atWall } from './walls.js';

/** Past this the oldest are dropped, which bounds the cost of a frame. */
const MOST_EFFECTS = 160;

/** @typedef {(ctx: CanvasRenderingContext2D, age: number) => void} Paint `age` runs from 0 to 1. */

/** @param {number} age */
const eased = (age) => 1 - (1 - age) ** 3;

/** Short-lived visual effects. Each is a function of its age, so the display's rate changes nothing. */
export class Effects {
  /** @type {{ startedAt: number, ms: number, paint: Paint }[]} */
  #live = [];
  /** Labels are drawn over all other effects. @type {{ startedAt: number, ms: number, paint: Paint }[]} */
  #labels = [];
  /** The frame's time, at which new effects start. */
  now = 0;
  /** With reduced motion there are no particles or rings, and labels stand still. */
  reducedMotion = false;

  clear() {
    this.#live = [];
    this.#labels = [];
  }

  /** @param {CanvasRenderingContext2D} ctx */
  draw(ctx) {
    [this.#live, this.#labels] = [this.#live, this.#labels].map((effects) =>
      effects.slice(-MOST_EFFECTS).filter(({ startedAt, ms, paint }) => {
        const age = (this.now - startedAt) / ms;
        if (age < 1) paint(ctx, age);
        return age < 1;
      }),
    );
    ctx.globalAlpha = 1;
  }

  /** @type {(camera: Camera, at: [number, number], colour: string, count: number) => void} */
  shatter({ dot }, [x, y], colour, count) {
    if (this.reducedMotion) return;
    const shards = Array.from({ length: count }, () => ({
      heading: Math.random() * TURN,
      distance: dot * (25 + Math.random() * 55),
      size: dot * (5 + Math.random() * 8),
    }));
    this.#add(550, (ctx, age) => {
      ctx.globalAlpha = 1;
      ctx.fillStyle = colour;
      ctx.beginPath();
      for (const { heading, distance, size } of shards) {
        const [across, down] = [Math.cos(heading), Math.sin(heading)].map(
          (part) => part * distance * eased(age),
        );
        for (let corner = 0; corner < 3; corner++) {
          const angle = heading + age * 6 + corner * 2.2;
          const radius = size * (1 - age);
          ctx[corner ? 'lineTo' : 'moveTo'](
            x + across + Math.cos(angle) * radius,
            y + down + Math.sin(angle) * radius,
          );
        }
      }
      ctx.fill();
    });
  }

  /** @type {(camera: Camera, at: [number, number], colour: string, dots: number) => void} */
  ring({ dot }, [x, y], colour, dots) {
    if (this.reducedMotion) return;
    this.#add(380, (ctx, age) => {
      ctx.globalAlpha = 1;
      ctx.strokeStyle = colour;
      ctx.lineWidth = dot * 7 * (1 - age) + 0.1;
      circle(ctx, x, y, dot * dots * (0.2 + 0.8 * eased(age)));
      ctx.stroke();
    });
  }

  /** @type {(camera: Camera, cell: number) => void} */
  flashCell(camera, cell) {
    const [left, top, width, height] = camera.cellBox(cell);
    this.#add(180, (ctx, age) => {
      ctx.globalAlpha = 0.7 * (1 - age);
      ctx.fillStyle = WHITE;
      ctx.fillRect(left, top, width, height);
    });
  }

  /**
   * Bands of colour that spread in from a seat's wall.
   * @type {(camera: Camera, seat: number, colour: string, dots: number) => void}
   */
  flashWall(camera, seat, colour, dots) {
    this.#add(480, (ctx, age) => {
      const depth = camera.dot * dots * (this.reducedMotion ? 0.3 : eased(age));
      ctx.globalAlpha = 0.24 * (1 - age);
      ctx.fillStyle = colour;
      atWall(ctx, camera, seat, () => {
        for (const share of [1, 0.55, 0.25]) ctx.fillRect(-camera.reach, 0, camera.reach * 2, -depth * share);
      });
    });
  }

  /**
   * A floating label, with a seat's shape if it is given one.
   * @type {(camera: Camera, at: [number, number], text: string, dots: number, colour?: string, seat?: number | null) => void}
   */
  label({ dot, pixels }, [x, y], text, dots, colour = WHITE, seat = null) {
    const size = dot * dots;
    const [height, markWidth] = [size * 1.3, seat == null ? 0 : size * 0.8];
    let width = 0;
    /** @type {Paint} */
    const paint = (ctx, age) => {
      width ||= textWidth(ctx, text, size) + markWidth + size * 0.6;
      const left = Math.max(dot * 20, Math.min(x - width / 2, pixels - width - dot * 20));
      const middle = Math.max(y, dot * 70) - (this.reducedMotion ? 0 : dot * 28 * eased(age));
      ctx.globalAlpha = Math.min(1, (1 - age) * 5);
      ctx.fillStyle = colour;
      ctx.strokeStyle = INK;
      ctx.lineWidth = dot * 2.5;
      ctx.beginPath();
      ctx.roundRect(left, middle - height / 2, width, height, size * 0.3);
      ctx.fill();
      ctx.stroke();
      ctx.fillStyle = textColourOn(colour);
      fillText(ctx, text, left + (width + markWidth) / 2, middle + size * 0.04, size);
      if (seat != null) fillSeatShape(ctx, seat, left + size * 0.58, middle, size * 0.3);
    };
    this.#labels.push({ startedAt: this.now, ms: 750 + text.length * 45, paint });
  }

  /** @type {(ms: number, paint: Paint) => void} */
  #add(ms, paint) {
    this.#live.push({ startedAt: this.now, ms, paint });
  }
}
