import type { Cue, MatchSetup, Scene } from '../net/scene.js';
import type { Camera } from './camera.js';
import type { EventPositions } from './event-positions.js';
import { INK, type Palette, QUEST, STONE, WHITE, textColourOn } from './palette.js';
import { powerUpName, signed } from '../format.js';
import { swingAt } from '../net/smash.js';
import { TURN, circle, fillSeatShape, fillText, textWidth } from './canvas.js';
import { brickColour } from './floor.js';
import { atWall } from './walls.js';

/** Past this the oldest are dropped, which bounds the cost of a frame. */
const MOST_EFFECTS = 160;

/** `age` runs from 0 to 1. */
type Paint = (ctx: CanvasRenderingContext2D, age: number) => void;

const eased = (age: number) => 1 - (1 - age) ** 3;

/** Short-lived visual effects. Each is a function of its age, so the display's rate changes nothing. */
export class Effects {
  #live: { startedAt: number; ms: number; paint: Paint }[] = [];
  /** Labels are drawn over all other effects. */
  #labels: { startedAt: number; ms: number; paint: Paint }[] = [];
  /** The frame's time, at which new effects start. */
  now = 0;
  /** With reduced motion there are no particles or rings, and labels stand still. */
  reducedMotion = false;

  clear() {
    this.#live = [];
    this.#labels = [];
  }

  draw(ctx: CanvasRenderingContext2D) {
    [this.#live, this.#labels] = [this.#live, this.#labels].map((effects) =>
      effects.slice(-MOST_EFFECTS).filter(({ startedAt, ms, paint }) => {
        const age = (this.now - startedAt) / ms;
        if (age < 1) paint(ctx, age);
        return age < 1;
      }),
    );
    ctx.globalAlpha = 1;
  }

  shatter({ dot }: Camera, [x, y]: [number, number], colour: string, count: number) {
    if (this.reducedMotion) return;
    const shards = Array.from({ length: count }, () => ({
      heading: Math.random() * TURN,
      distance: dot * (25 + Math.random() * 55),
      size: dot * (5 + Math.random() * 8),
    }));
    this.add(550, (ctx, age) => {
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

  ring({ dot }: Camera, [x, y]: [number, number], colour: string, dots: number) {
    if (this.reducedMotion) return;
    this.add(380, (ctx, age) => {
      ctx.globalAlpha = 1;
      ctx.strokeStyle = colour;
      ctx.lineWidth = dot * 7 * (1 - age) + 0.1;
      circle(ctx, x, y, dot * dots * (0.2 + 0.8 * eased(age)));
      ctx.stroke();
    });
  }

  flashCell(camera: Camera, cell: number) {
    const [left, top, width, height] = camera.cellBox(cell);
    this.add(180, (ctx, age) => {
      ctx.globalAlpha = 0.7 * (1 - age);
      ctx.fillStyle = WHITE;
      ctx.fillRect(left, top, width, height);
    });
  }

  /** Bands of colour that spread in from a seat's wall. */
  flashWall(camera: Camera, seat: number, colour: string, dots: number) {
    this.add(480, (ctx, age) => {
      const depth = camera.dot * dots * (this.reducedMotion ? 0.3 : eased(age));
      ctx.globalAlpha = 0.24 * (1 - age);
      ctx.fillStyle = colour;
      atWall(ctx, camera, seat, () => {
        for (const share of [1, 0.55, 0.25]) ctx.fillRect(-camera.reach, 0, camera.reach * 2, -depth * share);
      });
    });
  }

  /** A floating label, with a seat's shape if it is given one. */
  label(
    { dot, pixels }: Camera,
    [x, y]: [number, number],
    text: string,
    dots: number,
    colour: string = WHITE,
    seat: number | null = null,
  ) {
    const size = dot * dots;
    const [height, markWidth] = [size * 1.3, seat == null ? 0 : size * 0.8];
    let width = 0;
    const paint: Paint = (ctx, age) => {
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

  add(ms: number, paint: Paint) {
    this.#live.push({ startedAt: this.now, ms, paint });
  }
}

/** What one frame of the court is drawn from, and with. */
export interface Frame {
  ctx: CanvasRenderingContext2D;
  setup: MatchSetup;
  scene: Scene;
  camera: Camera;
  palette: Palette;
  positions: EventPositions;
  effects: Effects;
}

/** Starts the effects that show a cue. */
export function addEffects({ effects, setup, scene, camera, palette, positions }: Frame, cue: Cue) {
  const ball = 'id' in cue ? scene.balls.find(({ id }) => id === cue.id) : null;
  const colour = palette.of('seat' in cue ? cue.seat : ball?.owner);
  switch (cue.type) {
    case 'hit':
      if (cue.life) effects.flashCell(camera, cue.cell);
      effects.shatter(camera, camera.cellCentre(cue.cell), brickColour(cue.life || 5), cue.life ? 2 : 7);
      if (!cue.life) effects.shatter(camera, camera.cellCentre(cue.cell), colour, 5);
      break;
    case 'cell':
      if (cue.life) effects.flashCell(camera, cue.cell);
      else effects.shatter(camera, camera.cellCentre(cue.cell), STONE, 6);
      break;
    case 'bounce': {
      const { seat, surface } = cue;
      const at = positions.bounce(cue, scene, camera);
      if (!at) break;
      effects.ring(camera, at, surface === 'paddle' ? colour : INK, surface === 'wall' ? 20 : 44);
      if (surface === 'shield') effects.label(camera, at, 'Shielded', 20, colour, seat);
      if (surface === 'goal') {
        effects.flashWall(camera, seat, colour, 110);
        effects.shatter(camera, at, colour, 12);
        const { phase } = swingAt(setup.rules, scene.extras.swings[seat], cue.tick);
        if (seat === setup.seat && phase === 'recovering')
          effects.label(camera, positions.paddle(seat, 0.21, scene, camera), 'Slow after a swing', 20);
      }
      break;
    }
    case 'score': {
      const [at, background] = [positions.score(cue, scene, camera), cue.seat == null ? WHITE : colour];
      if (cue.points) effects.label(camera, at, signed(cue.points), 22, background, cue.seat);
      break;
    }
    case 'power_up': {
      const [x, y] = camera.cellCentre(cue.cell);
      effects.ring(camera, [x, y], colour, 80);
      effects.label(camera, [x, y + camera.dot * 32], powerUpName(cue.kind), 18);
      break;
    }
    case 'smash': {
      if (!ball) break;
      const at = camera.place(ball.course.x, ball.course.y);
      effects.ring(camera, at, colour, 120);
      effects.ring(camera, at, INK, 70);
      effects.shatter(camera, at, colour, 10);
      break;
    }
    case 'catch': {
      const tint = cue.kind === 'narrow' ? INK : QUEST;
      effects.ring(camera, positions.paddle(cue.seat, 0.03, scene, camera), tint, 90);
      effects.label(camera, positions.paddle(cue.seat, 0.12, scene, camera), powerUpName(cue.kind), 20, tint);
      break;
    }
    case 'level':
      for (let seat = 0; seat < 4; seat++) effects.flashWall(camera, seat, QUEST, 450);
      break;
  }
}
