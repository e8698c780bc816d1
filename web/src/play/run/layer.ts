// What a run adds to the court. Upgrades are drawn by their effects, so an author's own are too.

import type { Pickup, Update, Upgrade } from '../../../types/wire';
import { rightward } from '../../draw/camera.js';
import { TURN, fillText } from '../../draw/canvas.js';
import type { Frame } from '../../draw/effects.js';
import { INK, QUEST, WHITE } from '../../draw/palette.js';
import { drawPickup } from '../../draw/pickups.js';
import { atWall } from '../../draw/walls.js';
import { BOSS_KIND, isTrap, paddlesOf, perksOf } from '../../net/perks.js';
import type { Cue, Scene } from '../../net/scene.js';
import { note, playTune } from '../sound.js';
import { Boss, drawBolts } from './boss.js';
import { DANGER, FIRE, LIGHTNING, drawEmblem, emblemOf } from './emblem.js';
import { tallied } from './upgrade.js';

/** An upgrade that keeps firing is named no more often than this. Its emblem is shown each time. */
const NAME_EVERY_MS = 6000;
const EMBLEM_EVERY_MS = 400;
const PULSE_MS = 500;
/** The first bolts of a match come with advice. */
const ADVISED_BOLTS = 2;
const SPARES_KEPT = 64;

type Point = [number, number];
type Fired = Update & { type: 'effect' };

export class RunLayer {
  /** The newest that was drawn. */
  scene: Scene | null = null;
  #upgrades;
  #boss = new Boss();
  /** By seat and upgrade: when it was last shown at work, and last named. */
  #shown = new Map<string, { at: number; namedAt: number }>();
  #pickups: Pickup[] = [];
  #bolts = 0;
  /** The ids of the newest spare balls. One that is missed has left the scene by the time that is told. */
  #spares = new Set<number>();

  constructor(upgrades: Upgrade[]) {
    this.#upgrades = upgrades;
  }

  /** Gives back the cues that are shown and sounded as in any match. */
  draw(frame: Frame, cues: Cue[]): Cue[] {
    const { scene } = frame;
    const harmed = new Set<Cue>();
    cues.forEach((cue, index) => {
      if (cue.type !== 'effect') return this.#show(frame, cue);
      const victims = victimsOf(cues, index);
      for (const victim of victims) harmed.add(victim);
      this.#fire(
        frame,
        cue,
        victims.map(({ cell }) => frame.camera.cellCentre(cell)),
      );
    });
    this.#pullPickups(frame);
    this.scene = scene;

    this.#boss.draw(frame);
    scene.players.forEach((player, seat) => player && this.#drawBuild(frame, seat));
    drawMagnets(frame);
    drawSpikes(frame);
    drawBolts(frame);
    for (const { id, traits } of scene.balls) if (!traits.permanent) this.#spares.add(id);
    for (const id of this.#spares) if (this.#spares.size > SPARES_KEPT) this.#spares.delete(id);
    return cues.flatMap((cue): Cue | [] => {
      // Missing a spare ball costs nothing, so it should not look or sound like a goal.
      if (cue.type === 'bounce' && cue.surface === 'goal' && this.#spares.has(cue.id))
        return { ...cue, surface: 'wall' };
      // The boss's steps are changes of cells too, but nothing breaks in them.
      const isStep = cue.type === 'cell' && !harmed.has(cue) && (!cue.life || cue.kind === BOSS_KIND);
      // A build breaks many bricks and smashes many spare balls at once, and their marks would hide its own.
      const isClutter =
        (cue.type === 'score' && cue.cause === 'brick') || (cue.type === 'smash' && this.#spares.has(cue.id));
      return isStep || isClutter ? [] : cue;
    });
  }

  #show(frame: Frame, cue: Cue) {
    const { effects, camera, scene, setup, positions } = frame;
    if (cue.type === 'boss') this.#showBoss(frame, cue);
    if (cue.type === 'hit' && scene.grid.kind[cue.cell] === BOSS_KIND) this.#boss.hurtAt = effects.now;
    if (cue.type === 'hit') {
      const owner = scene.balls.find(({ id }) => id === cue.id)?.owner;
      if (owner != null) this.#creditLasting(frame, owner, ['damage'], camera.cellCentre(cue.cell));
    }
    if (cue.type === 'bounce' && cue.surface === 'paddle')
      this.#creditLasting(
        frame,
        cue.seat,
        ['speed', 'length', 'twin'],
        positions.paddle(cue.seat, 0.14, scene, camera),
      );
    if (cue.type === 'catch' && !isTrap(cue.kind))
      this.#creditLasting(frame, cue.seat, ['magnet'], positions.paddle(cue.seat, 0.2, scene, camera));
    if (
      cue.type === 'pickup' &&
      cue.kind === 'bolt' &&
      cue.seat === setup.seat &&
      this.#bolts++ < ADVISED_BOLTS
    )
      effects.label(
        camera,
        camera.wallPoint(cue.seat, setup.arena.size / 2, setup.arena.size / 5),
        'Dodge it, or smash to parry',
        24,
      );
  }

  #showBoss({ effects, camera }: Frame, { act, cell }: Update & { type: 'boss' }) {
    const at = camera.cellCentre(cell);
    if (act === 'hurt') this.#boss.hurtAt = effects.now;
    if (act === 'builds') effects.ring(camera, at, INK, 170);
    if (act === 'shoots') {
      this.#boss.shotAt = effects.now;
      note(3, 'sawtooth', 0.1, 0.3, { slide: 0.3 });
    }
    if (act === 'parried' || act === 'struck') {
      const [text, colour] = act === 'parried' ? ['Parried!', QUEST] : ['Hit by a bolt', DANGER];
      effects.ring(camera, at, colour, 130);
      effects.shatter(camera, at, DANGER, 14);
      effects.label(camera, at, text, 26, colour);
      playTune(act === 'parried' ? 'power_up' : 'trap');
    }
    if (act === 'falls') {
      for (const colour of [DANGER, QUEST, FIRE]) effects.shatter(camera, at, colour, 30);
      blast(effects, at, camera.reach * 0.7);
      playTune('won');
    }
  }

  /** @param victims Where the bricks are that it harmed. */
  #fire(frame: Frame, { seat, upgrade, kind, cell }: Fired, victims: Point[]) {
    const { effects, camera, palette } = frame;
    const { dot, arena } = camera;
    const at = camera.cellCentre(cell);
    const distance = ([x, y]: Point) => Math.hypot(x - at[0], y - at[1]);
    if (kind === 'burst') {
      blast(effects, at, Math.max(arena.cell * camera.scale, ...victims.map(distance)) + dot * 20);
      note(-7, 'square', 0.07, 0.2, { slide: 0.3 });
    } else if (kind === 'beam') {
      const along = ((seat % 2 ? cell % arena.cells : Math.floor(cell / arena.cells)) + 0.5) * arena.cell;
      const end = victims.at(-1) ?? camera.wallPoint(seat, along, arena.size);
      streak(effects, [camera.wallPoint(seat, along, 0), end], DANGER, dot * 18);
      note(14, 'sawtooth', 0.05, 0.2, { slide: 0.25 });
    } else if (kind === 'spark') {
      for (const victim of victims) streak(effects, zigzag(at, victim, dot * 22), LIGHTNING, dot * 7);
      note(17, 'square', 0.03, 0.1, { slide: 0.6 });
    } else {
      effects.ring(camera, at, kind === 'split' || kind === 'phase' ? palette.of(seat) : QUEST, 100);
      note(12, 'triangle', 0.1, 0.15, { slide: 1.5 });
    }
    this.#credit(frame, seat, upgrade, at);
  }

  /** Credits those of a seat's upgrades whose first effect is one of these lasting ones. */
  #creditLasting(frame: Frame, seat: number, types: string[], [x, y]: Point) {
    const build = new Set(frame.scene.extras.builds?.[seat].upgrades);
    const atWork = [...build].filter((index) => types.includes(this.#upgrades[index].effects[0].type));
    atWork.forEach((upgrade, line) =>
      this.#credit(frame, seat, upgrade, [x, y - line * frame.camera.dot * 32]),
    );
  }

  /** Shows which upgrade has just done something, and where. */
  #credit({ effects, camera, setup }: Frame, seat: number, upgrade: number, [x, y]: Point) {
    const { now } = effects;
    const sheet = this.#upgrades[upgrade];
    const { at = -Infinity, namedAt = -Infinity } = this.#shown.get(`${seat} ${upgrade}`) ?? {};
    if (now - at < EMBLEM_EVERY_MS) return;
    const isNamed = now - namedAt > NAME_EVERY_MS && (setup.seat ?? seat) === seat;
    this.#shown.set(`${seat} ${upgrade}`, { at: now, namedAt: isNamed ? now : namedAt });
    const { dot } = camera;
    if (isNamed)
      return effects.label(
        camera,
        [x, Math.min(y - dot * 36, camera.pixels * 0.8)],
        sheet.name,
        22,
        emblemOf(sheet).colour,
      );
    effects.add(PULSE_MS, (ctx, age) => {
      ctx.globalAlpha = Math.min(1, 3 * (1 - age));
      drawEmblem(ctx, sheet, x, y - dot * (30 + (effects.reducedMotion ? 0 : 24 * age)), dot * 32);
    });
  }

  /** A prize that a magnet has caught flies to the paddle. */
  #pullPickups(frame: Frame) {
    const { scene, effects, camera, positions } = frame;
    for (const event of scene.events) {
      const pickup =
        event.type === 'pickup_end' && event.caught && this.#pickups.find(({ id }) => id === event.id);
      if (!pickup || isTrap(pickup.kind) || !perksOf(scene.extras, pickup.seat).magnet) continue;
      const [fromX, fromY] = camera.place(pickup.course.x, pickup.course.y);
      effects.add(240, (ctx, age) => {
        const [toX, toY] = positions.paddle(pickup.seat, 0.02, this.scene ?? scene, camera);
        ctx.globalAlpha = 1;
        drawPickup(
          ctx,
          pickup.kind,
          fromX + (toX - fromX) * age ** 2,
          fromY + (toY - fromY) * age ** 2,
          camera.dot * 17,
          0,
        );
      });
    }
    this.#pickups = scene.extras.pickups;
  }

  /** A row of emblems on the floor before the seat's wall. Each swells when its upgrade does something. */
  #drawBuild({ ctx, camera, scene, effects }: Frame, seat: number) {
    const build = tallied(scene.extras.builds?.[seat].upgrades ?? []);
    const { dot, reach, arena } = camera;
    const step = Math.min(dot * 38, (reach * 1.5) / build.length);
    build.forEach(([upgrade, times], index) => {
      const along =
        arena.size / 2 + (rightward(seat) * (index - (build.length - 1) / 2) * step) / camera.scale;
      const [x, y] = camera.wallPoint(seat, along, arena.size * 0.13);
      const age = (effects.now - (this.#shown.get(`${seat} ${upgrade}`)?.at ?? -Infinity)) / PULSE_MS;
      const swell = effects.reducedMotion ? 0 : Math.max(0, 1 - age);
      ctx.globalAlpha = 0.55 + 0.45 * swell;
      ctx.fillStyle = INK;
      drawEmblem(ctx, this.#upgrades[upgrade], x, y, step * 0.9 * (1 + swell / 2));
      if (times > 1)
        fillText(ctx, String(times), x - step * 0.3, y - step * 0.32, step * 0.42, { halo: WHITE });
    });
    ctx.globalAlpha = 1;
  }
}

const isHarm = (cue?: Cue): cue is Cue & { cell: number } =>
  cue?.type === 'cell' || (cue?.type === 'boss' && cue.act === 'hurt');

/** The harm that follows an effect on its tick is its doing. */
function victimsOf(cues: Cue[], index: number) {
  const victims = [];
  for (let next = index + 1, cue; isHarm((cue = cues[next])) && cue.tick === cues[index].tick; next++)
    victims.push(cue);
  return victims;
}

function blast(effects: Frame['effects'], [x, y]: Point, radius: number) {
  effects.add(380, (ctx, age) => {
    const size = radius * (effects.reducedMotion ? 1 : 1 - 0.7 * (1 - age) ** 4);
    for (const [colour, share] of [
      [FIRE, 1],
      ['#ffd84d', 0.6],
    ] as const) {
      star(ctx, x, y, size * share, size * share * 0.65, 0.3);
      ctx.globalAlpha = 0.55 * (1 - age);
      ctx.fillStyle = colour;
      ctx.fill();
    }
  });
}

/** A line with a white core, which thins away. */
function streak(effects: Frame['effects'], points: Point[], colour: string, width: number) {
  effects.add(380, (ctx, age) => {
    ctx.beginPath();
    for (const point of points) ctx.lineTo(...point);
    const lineWidth = width * (1 - age ** 2) + 0.1;
    Object.assign(ctx, { globalAlpha: 1, lineJoin: 'round', strokeStyle: colour, lineWidth }).stroke();
    Object.assign(ctx, { strokeStyle: WHITE, lineWidth: lineWidth / 3 }).stroke();
  });
}

function zigzag([fromX, fromY]: Point, [toX, toY]: Point, sway: number): Point[] {
  const bends = 6;
  return Array.from({ length: bends + 1 }, (_, bend) => {
    const stray = () => (bend % bends ? sway * (2 * Math.random() - 1) : 0);
    return [
      fromX + ((toX - fromX) * bend) / bends + stray(),
      fromY + ((toY - fromY) * bend) / bends + stray(),
    ];
  });
}

function star(
  ctx: CanvasRenderingContext2D,
  x: number,
  y: number,
  outer: number,
  inner: number,
  spin: number,
) {
  const corners = 18;
  ctx.beginPath();
  for (let corner = 0; corner < corners; corner++) {
    const [angle, radius] = [spin + (corner * TURN) / corners, corner % 2 ? inner : outer];
    ctx.lineTo(x + Math.cos(angle) * radius, y + Math.sin(angle) * radius);
  }
}

/** A ball that hits harder has spikes. */
function drawSpikes({ ctx, camera, scene, effects }: Frame) {
  for (const { course, owner, traits } of scene.balls) {
    const { damage } = perksOf(scene.extras, owner);
    if (damage < 2) continue;
    const radius = Math.max(traits.radius * camera.scale, camera.dot * 8);
    const spin = effects.reducedMotion ? 0 : effects.now / 200;
    star(
      ctx,
      ...camera.place(course.x, course.y),
      radius + camera.dot * (6 + 2 * Math.min(damage, 5)),
      radius,
      spin,
    );
    ctx.globalAlpha = traits.permanent ? 1 : 0.3;
    ctx.fillStyle = INK;
    ctx.fill();
  }
  ctx.globalAlpha = 1;
}

/** A dashed line about the paddle shows how far its magnet reaches. */
function drawMagnets({ ctx, camera, scene }: Frame) {
  const { arena, scale, dot } = camera;
  scene.players.forEach((player, seat) => {
    const perks = perksOf(scene.extras, seat);
    if (!player || !perks.magnet) return;
    atWall(ctx, camera, seat, () => {
      const reach = perks.magnet * scale;
      ctx.beginPath();
      for (const { paddle, standing } of paddlesOf(arena, player, perks)) {
        const middle = (paddle.position - arena.size / 2) * scale * rightward(seat);
        const [half, height] = [(standing.length * scale) / 2 + reach, arena.paddle_depth * scale + reach];
        ctx.roundRect(middle - half, -height, 2 * half, height, [reach, reach, 0, 0]);
      }
      ctx.setLineDash([dot * 6, dot * 8]);
      Object.assign(ctx, { globalAlpha: 0.45, strokeStyle: QUEST, lineWidth: dot * 2.5 }).stroke();
    });
  });
}
