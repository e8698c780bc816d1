import type { Cue, MatchSetup, Scene } from '../net/scene.js';
import type { Update } from '../../types/wire';
import { hearts, isolated } from '../format.js';
import { paddlesOf, perksOf } from '../net/perks.js';
import { swingAt } from '../net/smash.js';
import { Balls, drawServes } from './balls.js';
import { BrickMarks } from './brick-marks.js';
import { BOTTOM, Camera, WALL_SHARE } from './camera.js';
import { contextOf } from './canvas.js';
import { Effects, type Frame, addEffects } from './effects.js';
import { EventPositions } from './event-positions.js';
import { Floor, drawExits } from './floor.js';
import { drawName, drawPaddle, drawWall } from './walls.js';
import { Palette } from './palette.js';
import { drawPickups } from './pickups.js';

/** More pixels than this cost fill rate and show nothing more. */
const MOST_PIXELS = 2400;
const SHAKE = { translate: ['0 0', '0 5px', '0 -3px', '0 1px', '0 0'] };

export const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Draws over the paddles and under the balls, and gives back the cues that it leaves to the court. */
export type Layer = (frame: Frame, cues: Cue[]) => Cue[];

/** Draws scenes into an element, on two canvases: the floor, and all that moves. */
export class Court {
  /** By seat. */
  names: (string | null | undefined)[] = [];
  marks = new BrickMarks(0);
  #floorCanvas = document.createElement('canvas');
  #ctx = contextOf(document.createElement('canvas'));
  #floor = new Floor(this.#floorCanvas);
  #balls = new Balls();
  #effects = new Effects();
  #positions = new EventPositions();
  #palette = new Palette({});
  #element;
  #width = 0;
  #setup: MatchSetup | null = null;
  #camera: Camera | null = null;

  /** @param element A square. */
  constructor(element: HTMLElement) {
    this.#element = element;
    element.prepend(this.#floorCanvas, this.#ctx.canvas);
    new ResizeObserver(([{ contentRect }]) => (this.#width = contentRect.width)).observe(element);
    // A browser may take a canvas's memory back, as from a tab in the background.
    this.#floorCanvas.addEventListener('contextrestored', () => this.#floor.repaint());
  }

  /**
   * Clears the court for another match, or another moment of a replay.
   * @param past What has happened before now, for the marks that broken bricks have left.
   */
  reset(setup: MatchSetup, past: Update[] = []) {
    this.#setup = setup;
    this.#camera = null;
    this.#palette = new Palette(setup.rules);
    this.#positions = new EventPositions();
    this.marks = new BrickMarks(setup.arena.cells, past);
    this.#balls.clear();
    this.#effects.clear();
  }

  /** How far across the floor a point of the window is: 0 at the left wall, 1 at the right. */
  shareAt(clientX: number) {
    const { left, width } = this.#element.getBoundingClientRect();
    return ((clientX - left) / width - WALL_SHARE) / (1 - 2 * WALL_SHARE);
  }

  /** Gives the cues as the layer has left them. */
  draw(scene: Scene, cues: Cue[], now: number, layer?: Layer) {
    for (const event of scene.events) this.marks.record(event);
    this.marks.noteOwners(scene.balls);
    const setup = this.#setup;
    const camera = setup && this.#fitCamera(setup);
    if (!camera) return cues;
    const [ctx, palette, positions] = [this.#ctx, this.#palette, this.#positions];
    const reducedMotion = prefersReducedMotion.matches;
    const seconds = scene.tick / setup.physics_hz;
    this.#effects.now = now;
    this.#effects.reducedMotion = reducedMotion;

    this.#floor.draw(camera, scene.grid, setup.rules.kinds, this.marks, palette);
    ctx.clearRect(0, 0, camera.pixels, camera.pixels);
    scene.players.forEach((player, seat) => {
      const name = this.names[seat];
      const lives = player?.standing.lives;
      if (player && name) drawName(ctx, camera, seat, lives ? `${isolated(name)}  ${hearts(lives)}` : name);
    });
    drawExits(ctx, camera, this.#floor.exits, reducedMotion ? 0 : seconds);
    scene.players.forEach((player, seat) => drawWall(ctx, camera, seat, player, palette.of(seat)));
    scene.players.forEach((player, seat) => {
      const swing = swingAt(setup.rules, scene.extras.swings[seat], scene.tick);
      const look = { colour: palette.of(seat), swing, reach: setup.rules.smash?.reach };
      if (!player || player.standing.out) return;
      for (const paddle of paddlesOf(setup.arena, player, perksOf(scene.extras, seat)).reverse())
        drawPaddle(ctx, camera, seat, paddle, look);
    });
    const frame = { ctx, camera, palette, positions, setup, scene, effects: this.#effects };
    cues = layer?.(frame, cues) ?? cues;
    for (const cue of cues) {
      addEffects(frame, cue);
      this.#shakeFor(cue);
      if (cue.type === 'level') this.#balls.clear();
    }
    positions.remember(scene);
    this.#effects.draw(ctx);
    drawPickups(ctx, camera, setup, scene.extras.pickups, reducedMotion ? 0 : seconds * 2);
    drawServes(frame, scene, setup.physics_hz);
    // Last, so that nothing ever hides a ball.
    this.#balls.draw(frame, scene, seconds, reducedMotion);
    return cues;
  }

  /** Keeps the canvases at one pixel for each of the display's. Null while the element is hidden. */
  #fitCamera({ arena, seat }: MatchSetup) {
    const pixels = Math.min(Math.round(this.#width * devicePixelRatio), MOST_PIXELS);
    if (!pixels) return null;
    if (pixels !== this.#camera?.pixels) {
      for (const canvas of [this.#floorCanvas, this.#ctx.canvas]) canvas.width = canvas.height = pixels;
      this.#camera = new Camera(arena, seat ?? BOTTOM, pixels);
      this.#floor.repaint();
      this.#effects.clear();
    }
    return this.#camera;
  }

  /** Shakes the court when the player lets a ball in. */
  #shakeFor(cue: Cue) {
    const conceded = cue.type === 'bounce' && cue.surface === 'goal' && cue.seat === this.#setup?.seat;
    if (conceded && !prefersReducedMotion.matches) this.#element.animate(SHAKE, 220);
  }
}
