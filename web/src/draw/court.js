/** @import { Scene, Setting } from '../../types/client' */
/** @import { Update } from '../../types/wire' */

import { POWER_UP_NAMES, hearts, isolated, signed } from '../ui/words.js';
import { Balls } from './balls.js';
import { Effects } from './effects.js';
import { drawExits } from './exits.js';
import { Floor } from './floor.js';
import { INK, QUEST, STONE, inkOf, penOf } from './inks.js';
import { BOTTOM, Lens, WALL_SHARE } from './lens.js';
import { Spots } from './spots.js';
import { brickInk } from './tiles.js';
import { drawName, drawSide } from './walls.js';

/** More pixels than this cost fill rate and show nothing more. */
const MOST_PIXELS = 2400;
const SHAKE = { translate: ['0 0', '0 5px', '0 -3px', '0 1px', '0 0'] };

export const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

/** Draws scenes into an element, on two canvases: the floor, and all that moves. */
export class Court {
  /** By seat. @type {(string | null | undefined)[]} */
  names = [];
  #floorCanvas = document.createElement('canvas');
  #pen = penOf(document.createElement('canvas'));
  #floor = new Floor(this.#floorCanvas);
  #balls = new Balls();
  #effects = new Effects();
  #spots = new Spots();
  #element;
  #width = 0;
  /** @type {Setting | null} */
  #setting = null;
  /** @type {Lens | null} */
  #lens = null;

  /** @param {HTMLElement} element A square. */
  constructor(element) {
    this.#element = element;
    element.prepend(this.#floorCanvas, this.#pen.canvas);
    new ResizeObserver(([{ contentRect }]) => (this.#width = contentRect.width)).observe(element);
    // A browser may take a canvas's memory back, as from a tab in the background.
    this.#floorCanvas.addEventListener('contextrestored', () => this.#floor.repaint());
  }

  /**
   * Starts afresh.
   * @param {Setting} setting
   * @param {Update[]} past What has happened before now, for the prints that it has left.
   */
  reset(setting, past = []) {
    this.#setting = setting;
    this.#lens = null;
    this.#floor.clearPrints();
    this.#balls.clear();
    this.#effects.clear();
    for (const event of past) this.#print(event);
  }

  /**
   * How far across the floor a point of the window is: 0 at the left wall, 1 at the right.
   * @param {number} clientX
   */
  shareAt(clientX) {
    const { left, width } = this.#element.getBoundingClientRect();
    return ((clientX - left) / width - WALL_SHARE) / (1 - 2 * WALL_SHARE);
  }

  /**
   * Draws the floor with its prints at full strength. False if there is nothing to show.
   * @param {HTMLCanvasElement} canvas
   */
  drawPoster(canvas) {
    if (!this.#lens) return false;
    canvas.width = canvas.height = this.#lens.pixels;
    this.#floor.drawPoster(penOf(canvas), this.#lens);
    return true;
  }

  /** @type {(scene: Scene, now: number) => void} */
  draw(scene, now) {
    for (const event of scene.events) this.#print(event);
    const setting = this.#setting;
    const lens = setting && this.#focus(setting);
    if (!lens) return;
    const pen = this.#pen;
    const calm = reducedMotion.matches;
    const seconds = scene.tick / setting.physics_hz;
    this.#effects.now = now;
    this.#effects.calm = calm;
    for (const event of scene.events) this.#react(event, scene, lens);

    this.#floor.draw(lens, scene.grid, setting.rules.kinds);
    pen.clearRect(0, 0, lens.pixels, lens.pixels);
    scene.players.forEach((player, seat) => {
      const name = this.names[seat];
      const lives = player?.standing.lives;
      if (player && name) drawName(pen, lens, seat, lives ? `${isolated(name)}  ${hearts(lives)}` : name);
    });
    drawExits(pen, lens, this.#floor.exits, calm ? 0 : seconds);
    scene.players.forEach((player, seat) => drawSide(pen, lens, seat, player));
    this.#effects.draw(pen);
    // Last, so that nothing ever hides a ball.
    this.#balls.draw(pen, lens, scene, seconds, calm);
  }

  /**
   * Keeps the canvases at one pixel for each of the display's. Null while the element is hidden.
   * @param {Setting} setting
   */
  #focus({ arena, seat }) {
    const pixels = Math.min(Math.round(this.#width * devicePixelRatio), MOST_PIXELS);
    if (!pixels) return null;
    if (pixels !== this.#lens?.pixels) {
      for (const canvas of [this.#floorCanvas, this.#pen.canvas]) canvas.width = canvas.height = pixels;
      this.#lens = new Lens(arena, seat ?? BOTTOM, pixels);
      this.#floor.repaint();
      this.#effects.clear();
    }
    return this.#lens;
  }

  /** @param {Update} event */
  #print(event) {
    if (event.type === 'level') this.#floor.clearPrints();
    if (event.type === 'score' && event.cell != null && event.seat != null)
      this.#floor.print(event.cell, event.seat);
  }

  /** @type {(event: Update, scene: Scene, lens: Lens) => void} */
  #react(event, scene, lens) {
    const effects = this.#effects;
    const ball = 'id' in event ? scene.balls.find(({ id }) => id === event.id) : null;
    switch (event.type) {
      case 'hit':
        if (event.life) effects.glint(lens, event.cell);
        effects.shatter(lens, lens.cellCentre(event.cell), brickInk(event.life || 5), event.life ? 2 : 7);
        if (!event.life) effects.shatter(lens, lens.cellCentre(event.cell), inkOf(ball?.owner), 5);
        break;
      case 'cell':
        if (event.life) effects.glint(lens, event.cell);
        else effects.shatter(lens, lens.cellCentre(event.cell), STONE, 6);
        break;
      case 'bounce': {
        const { seat, surface } = event;
        const at = this.#spots.bounce(event, scene, lens);
        if (!at) break;
        effects.ring(lens, at, surface === 'paddle' ? inkOf(seat) : INK, surface === 'wall' ? 20 : 44);
        if (surface === 'shield') effects.word(lens, at, 'Shielded', seat, 20);
        if (surface === 'goal') {
          effects.flood(lens, seat, inkOf(seat), 110);
          effects.shatter(lens, at, inkOf(seat), 12);
          if (seat === this.#setting?.seat && !effects.calm) this.#element.animate(SHAKE, 220);
        }
        break;
      }
      case 'score':
        if (event.points)
          effects.word(lens, this.#spots.score(event, scene, lens), signed(event.points), event.seat, 22);
        break;
      case 'power_up': {
        const [x, y] = lens.cellCentre(event.cell);
        effects.ring(lens, [x, y], inkOf(event.seat), 80);
        effects.word(lens, [x, y + lens.dot * 32], POWER_UP_NAMES[event.kind] ?? 'Power-up', null, 18);
        break;
      }
      case 'level':
        this.#balls.clear();
        for (let seat = 0; seat < 4; seat++) effects.flood(lens, seat, QUEST, 450);
        break;
    }
  }
}
