/** @import { Scene, MatchSetup } from '../../types/client' */
/** @import { Update } from '../../types/wire' */

import { POWER_UP_NAMES, hearts, isolated, signed } from '../format.js';
import { Balls } from './balls.js';
import { BrickMarks } from './brick-marks.js';
import { BOTTOM, Camera, WALL_SHARE } from './camera.js';
import { contextOf } from './canvas.js';
import { Effects } from './effects.js';
import { EventPositions } from './event-positions.js';
import { drawExits } from './exits.js';
import { Floor } from './floor.js';
import { INK, QUEST, STONE, seatColour } from './palette.js';
import { brickColour } from './tiles.js';
import { drawName, drawSide } from './walls.js';

/** More pixels than this cost fill rate and show nothing more. */
const MOST_PIXELS = 2400;
const SHAKE = { translate: ['0 0', '0 5px', '0 -3px', '0 1px', '0 0'] };

export const prefersReducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Draws scenes into an element, on two canvases: the floor, and all that moves. */
export class Court {
  /** By seat. @type {(string | null | undefined)[]} */
  names = [];
  marks = new BrickMarks(0);
  #floorCanvas = document.createElement('canvas');
  #ctx = contextOf(document.createElement('canvas'));
  #floor = new Floor(this.#floorCanvas);
  #balls = new Balls();
  #effects = new Effects();
  #positions = new EventPositions();
  #element;
  #width = 0;
  /** @type {MatchSetup | null} */
  #setup = null;
  /** @type {Camera | null} */
  #camera = null;

  /** @param {HTMLElement} element A square. */
  constructor(element) {
    this.#element = element;
    element.prepend(this.#floorCanvas, this.#ctx.canvas);
    new ResizeObserver(([{ contentRect }]) => (this.#width = contentRect.width)).observe(element);
    // A browser may take a canvas's memory back, as from a tab in the background.
    this.#floorCanvas.addEventListener('contextrestored', () => this.#floor.repaint());
  }

  /**
   * Clears the court for another match, or another moment of a replay.
   * @param {MatchSetup} setup
   * @param {Update[]} past What has happened before now, for the marks that broken bricks have left.
   */
  reset(setup, past = []) {
    this.#setup = setup;
    this.#camera = null;
    this.marks = new BrickMarks(setup.arena.cells, past);
    this.#balls.clear();
    this.#effects.clear();
  }

  /**
   * How far across the floor a point of the window is: 0 at the left wall, 1 at the right.
   * @param {number} clientX
   */
  shareAt(clientX) {
    const { left, width } = this.#element.getBoundingClientRect();
    return ((clientX - left) / width - WALL_SHARE) / (1 - 2 * WALL_SHARE);
  }

  /** @type {(scene: Scene, now: number) => void} */
  draw(scene, now) {
    for (const event of scene.events) this.marks.record(event);
    const setup = this.#setup;
    const camera = setup && this.#fitCamera(setup);
    if (!camera) return;
    const ctx = this.#ctx;
    const reducedMotion = prefersReducedMotion.matches;
    const seconds = scene.tick / setup.physics_hz;
    this.#effects.now = now;
    this.#effects.reducedMotion = reducedMotion;
    for (const event of scene.events) this.#addEffects(event, scene, camera);

    this.#floor.draw(camera, scene.grid, setup.rules.kinds, this.marks);
    ctx.clearRect(0, 0, camera.pixels, camera.pixels);
    scene.players.forEach((player, seat) => {
      const name = this.names[seat];
      const lives = player?.standing.lives;
      if (player && name) drawName(ctx, camera, seat, lives ? `${isolated(name)}  ${hearts(lives)}` : name);
    });
    drawExits(ctx, camera, this.#floor.exits, reducedMotion ? 0 : seconds);
    scene.players.forEach((player, seat) => drawSide(ctx, camera, seat, player));
    this.#effects.draw(ctx);
    // Last, so that nothing ever hides a ball.
    this.#balls.draw(ctx, camera, scene, seconds, reducedMotion);
  }

  /**
   * Keeps the canvases at one pixel for each of the display's. Null while the element is hidden.
   * @param {MatchSetup} setup
   */
  #fitCamera({ arena, seat }) {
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

  /** @type {(event: Update, scene: Scene, camera: Camera) => void} */
  #addEffects(event, scene, camera) {
    const effects = this.#effects;
    const ball = 'id' in event ? scene.balls.find(({ id }) => id === event.id) : null;
    switch (event.type) {
      case 'hit':
        if (event.life) effects.flashCell(camera, event.cell);
        effects.shatter(
          camera,
          camera.cellCentre(event.cell),
          brickColour(event.life || 5),
          event.life ? 2 : 7,
        );
        if (!event.life) effects.shatter(camera, camera.cellCentre(event.cell), seatColour(ball?.owner), 5);
        break;
      case 'cell':
        if (event.life) effects.flashCell(camera, event.cell);
        else effects.shatter(camera, camera.cellCentre(event.cell), STONE, 6);
        break;
      case 'bounce': {
        const { seat, surface } = event;
        const at = this.#positions.bounce(event, scene, camera);
        if (!at) break;
        effects.ring(camera, at, surface === 'paddle' ? seatColour(seat) : INK, surface === 'wall' ? 20 : 44);
        if (surface === 'shield') effects.label(camera, at, 'Shielded', seat, 20);
        if (surface === 'goal') {
          effects.flashWall(camera, seat, seatColour(seat), 110);
          effects.shatter(camera, at, seatColour(seat), 12);
          if (seat === this.#setup?.seat && !effects.reducedMotion) this.#element.animate(SHAKE, 220);
        }
        break;
      }
      case 'score':
        if (event.points)
          effects.label(
            camera,
            this.#positions.score(event, scene, camera),
            signed(event.points),
            event.seat,
            22,
          );
        break;
      case 'power_up': {
        const [x, y] = camera.cellCentre(event.cell);
        effects.ring(camera, [x, y], seatColour(event.seat), 80);
        effects.label(camera, [x, y + camera.dot * 32], POWER_UP_NAMES[event.kind] ?? 'Power-up', null, 18);
        break;
      }
      case 'level':
        this.#balls.clear();
        for (let seat = 0; seat < 4; seat++) effects.flashWall(camera, seat, QUEST, 450);
        break;
    }
  }
}
