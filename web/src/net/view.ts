// The state of a match: its snapshot, its grid, and its extras, which are pickups, serves, swings, builds and
// sudden death.

import type { Batch, Build, Extras, Grid, Player, Snapshot, Update } from '../../types/wire';
import type { Scene } from './scene.js';

/** The match at the end of one tick, rebuilt from batches exactly. */
export class View {
  tick = 0;
  /** A keyframe has come, and its match has not ended. */
  live = false;
  snapshot: Snapshot = {
    balls: [],
    players: [null, null, null, null],
    meters: { elapsed: 0, level: 0, finale: false, peak: false },
    targets: [],
  };
  grid: Grid = { life: [], kind: [] };
  extras = copyExtras();
  #team;

  /** @param team Whether the players share one score. */
  constructor(team: boolean) {
    this.#team = team;
  }

  /** Whether this batch's updates carry on from the view. If not, only its keyframe counts. */
  follows(batch: Batch) {
    return this.live && !batch.skipped;
  }

  apply(batch: Batch) {
    if (this.follows(batch)) for (const update of batch.updates) this.update(update);
    this.finish(batch);
  }

  /** Completes a batch whose updates have been given one by one. */
  finish(batch: Batch) {
    if (batch.snapshot && batch.grid) {
      this.snapshot = copySnapshot(batch.snapshot);
      this.grid = { life: [...batch.grid.life], kind: [...batch.grid.kind] };
      this.extras = copyExtras(batch.extras);
      this.tick = batch.tick;
    } else if (this.follows(batch)) {
      this.advanceTo(batch.tick);
    } else {
      return;
    }
    this.live = !batch.updates.some((update) => update.type === 'end');
  }

  advanceTo(tick: number) {
    if (tick <= this.tick) return;
    advance(this.snapshot, tick - this.tick);
    advanceExtras(this.extras, tick - this.tick);
    this.tick = tick;
  }

  update(update: Update) {
    this.advanceTo(update.tick);
    const age = this.tick - update.tick;
    const { snapshot, grid } = this;
    const ball = 'id' in update ? snapshot.balls.find(({ id }) => id === update.id) : null;
    const player = 'seat' in update && update.seat != null ? snapshot.players[update.seat] : null;
    updateExtras(this.extras, update, age);
    switch (update.type) {
      case 'ball': {
        const { x, y, vx, vy } = update;
        if (ball) ball.course = { x: x + vx * age, y: y + vy * age, vx, vy };
        break;
      }
      case 'paddle':
        if (player)
          player.paddle = { position: update.position + update.velocity * age, velocity: update.velocity };
        break;
      case 'spawn': {
        const { id, owner, traits } = update;
        snapshot.balls.push({ id, course: { x: 0, y: 0, vx: 0, vy: 0 }, owner, traits });
        break;
      }
      case 'remove':
        snapshot.balls = snapshot.balls.filter((each) => each !== ball);
        break;
      case 'owner':
        if (ball) ball.owner = update.owner;
        break;
      case 'traits':
        if (ball) ball.traits = update.traits;
        break;
      case 'hit':
        grid.life[update.cell] = update.life;
        if (!update.life) grid.kind[update.cell] = 0;
        break;
      case 'cell':
        grid.life[update.cell] = update.life;
        grid.kind[update.cell] = update.kind;
        break;
      case 'join': {
        const { seat, score, standing } = update;
        snapshot.players[seat] = { score, paddle: { position: 0, velocity: 0 }, standing };
        break;
      }
      case 'leave':
        snapshot.players[update.seat] = null;
        break;
      case 'standing':
        if (player) player.standing = update.standing;
        break;
      case 'score':
        for (const earner of this.#team ? snapshot.players : [player])
          if (earner) earner.score = update.total;
        break;
      case 'target':
        snapshot.targets[update.index] = { count: update.count, goal: update.goal, done: update.done };
        break;
      case 'meters':
        snapshot.meters = { ...update.meters };
        advanceMeters(snapshot, age);
        break;
      case 'level':
        snapshot.meters.level = update.index;
        break;
    }
  }
}

/** A copy that may be advanced and updated. Traits, standings and progress are shared: they are only ever replaced. */
export function copySnapshot({ balls, players, meters, targets }: Snapshot): Snapshot {
  return {
    balls: balls.map((ball) => ({ ...ball, course: { ...ball.course } })),
    players: players.map((player) => player && { ...player, paddle: { ...player.paddle } }),
    meters: { ...meters },
    targets: [...targets],
  };
}

/**
 * Moves everything along its course, with no bounces.
 * @param ticks May have a fraction.
 */
export function advance(snapshot: Snapshot, ticks: number) {
  for (const { course } of snapshot.balls) {
    course.x += course.vx * ticks;
    course.y += course.vy * ticks;
  }
  for (const player of snapshot.players) if (player) player.paddle.position += player.paddle.velocity * ticks;
  advanceMeters(snapshot, ticks);
}

function advanceMeters({ meters }: Snapshot, ticks: number) {
  meters.elapsed += ticks;
  if (meters.time_left != null) meters.time_left = Math.max(0, meters.time_left - ticks);
}

/** A copy that may be advanced and updated. A keyframe without extras has none of these things. */
export function copyExtras(extras?: Extras | null): Extras {
  if (!extras) return { pickups: [], serves: [], swings: [null, null, null, null], sudden_death: false };
  const pickups = extras.pickups.map((pickup) => ({ ...pickup, course: { ...pickup.course } }));
  return { ...extras, pickups, swings: [...extras.swings] };
}

/** @param ticks May have a fraction. */
export function advanceExtras({ pickups }: Extras, ticks: number) {
  for (const { course } of pickups) {
    course.x += course.vx * ticks;
    course.y += course.vy * ticks;
  }
}

/** @param age How many ticks the extras are past the update. */
export function updateExtras(extras: Extras, update: Update, age: number) {
  switch (update.type) {
    case 'pickup': {
      const { id, kind, seat, x, y, vx, vy } = update;
      extras.pickups.push({ id, kind, seat, course: { x: x + vx * age, y: y + vy * age, vx, vy } });
      break;
    }
    case 'pickup_end':
      extras.pickups = extras.pickups.filter(({ id }) => id !== update.id);
      break;
    case 'serve': {
      const { id, at, vx, vy } = update;
      extras.serves = [...extras.serves, { id, at, vx, vy }];
      break;
    }
    case 'ball':
    case 'remove':
      extras.serves = extras.serves.filter(({ id }) => id !== update.id);
      break;
    case 'swing':
      // A command is stamped with the tick before the one that it applies to.
      extras.swings[update.seat] = update.tick + 1;
      break;
    case 'leave':
      extras.swings[update.seat] = null;
      break;
    case 'sudden_death':
      extras.sudden_death = true;
      break;
    case 'offered':
      return changeBuild(extras, update.seat, () => ({ offer: update.offer }));
    case 'chosen':
      return changeBuild(extras, update.seat, ({ upgrades }) => ({
        upgrades: [...upgrades, update.upgrade],
        offer: null,
      }));
    case 'perks':
      return changeBuild(extras, update.seat, () => ({ perks: update.perks }));
  }
}

/** Copies of the extras share their builds, so those are only ever replaced. */
function changeBuild(extras: Extras, seat: number, change: (build: Build) => Partial<Build>) {
  extras.builds = extras.builds?.map((build, each) =>
    each === seat ? { ...build, ...change(build) } : build,
  );
}

/** A player whose paddle stands still, for a picture of a court with no match on it. */
export const playerAtRest = (position: number, length: number): Player => ({
  score: 0,
  paddle: { position, velocity: 0 },
  standing: { length, shield: false, out: false },
});

export function emptyScene(): Scene {
  const { snapshot, tick, grid, extras } = new View(false);
  return { ...snapshot, tick, grid, extras, events: [] };
}
