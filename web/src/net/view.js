/** @import { Batch, Grid, Snapshot, Update } from '../../types/wire' */

import { advanceExtras, copyExtras, updateExtras } from './extras.js';

/** The match at the end of one tick, rebuilt from batches exactly. */
export class View {
  tick = 0;
  /** A keyframe has come, and its match has not ended. */
  live = false;
  /** @type {Snapshot} */
  snapshot = {
    balls: [],
    players: [null, null, null, null],
    meters: { elapsed: 0, level: 0, finale: false, peak: false },
    targets: [],
  };
  /** @type {Grid} */
  grid = { life: [], kind: [] };
  extras = copyExtras();
  #team;

  /** @param {boolean} team Whether the players share one score. */
  constructor(team) {
    this.#team = team;
  }

  /**
   * Whether this batch's updates carry on from the view. If not, only its keyframe counts.
   * @param {Batch} batch
   */
  follows(batch) {
    return this.live && !batch.skipped;
  }

  /** @param {Batch} batch */
  apply(batch) {
    if (this.follows(batch)) for (const update of batch.updates) this.update(update);
    this.finish(batch);
  }

  /**
   * Completes a batch whose updates have been given one by one.
   * @param {Batch} batch
   */
  finish(batch) {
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

  /** @param {number} tick */
  advanceTo(tick) {
    if (tick <= this.tick) return;
    advance(this.snapshot, tick - this.tick);
    advanceExtras(this.extras, tick - this.tick);
    this.tick = tick;
  }

  /** @param {Update} update */
  update(update) {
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

/**
 * A copy that may be advanced and updated. Traits, standings and progress are shared: they are only ever replaced.
 * @param {Snapshot} snapshot
 * @returns {Snapshot}
 */
export function copySnapshot({ balls, players, meters, targets }) {
  return {
    balls: balls.map((ball) => ({ ...ball, course: { ...ball.course } })),
    players: players.map((player) => player && { ...player, paddle: { ...player.paddle } }),
    meters: { ...meters },
    targets: [...targets],
  };
}

/**
 * Moves everything along its course, with no bounces.
 * @param {Snapshot} snapshot
 * @param {number} ticks May have a fraction.
 */
export function advance(snapshot, ticks) {
  for (const { course } of snapshot.balls) {
    course.x += course.vx * ticks;
    course.y += course.vy * ticks;
  }
  for (const player of snapshot.players) if (player) player.paddle.position += player.paddle.velocity * ticks;
  advanceMeters(snapshot, ticks);
}

/** @type {(snapshot: Snapshot, ticks: number) => void} */
function advanceMeters({ meters }, ticks) {
  meters.elapsed += ticks;
  if (meters.time_left != null) meters.time_left = Math.max(0, meters.time_left - ticks);
}
