import type { Scene, SceneSource, Steering } from '../scene.js';
import type { Batch, ClientMessage, Welcome } from '../../../types/wire';
import { View, advance, advanceExtras, copyExtras, copySnapshot } from '../view.js';
import { paddleSpeed, swingAt } from '../smash.js';
import { TickClock } from './clock.js';
import { EventDeduplicator } from './deduplicator.js';
import { Forecast } from './forecast.js';
import { Inputs } from './inputs.js';
import { travel } from './paddle.js';
import { ErrorSmoother } from './smoother.js';

/** A target is sent once it would change the paddle's course within this time, which allows for a few lost frames. */
const TARGET_HORIZON_SECONDS = 0.1;
/** A press this long before the recovery ends still counts, as soon as it can. */
const EARLY_PRESS_MS = 100;

/**
 * A player's scenes and inputs. The scene runs ahead of the server by the time that an input takes to get
 * there, so the server plays each tick with the paddle where the player saw it.
 */
export class Predictor implements SceneSource {
  #welcome;
  #seat;
  #send;
  #view;
  #clock;
  #smoother;
  #events;
  #inputs = new Inputs();
  #steering: Steering | null = { direction: 0 };
  /** The steering is a target that has not been sent. */
  #targetWaits = false;
  /** When the action was pressed, until it is sent. */
  #pressedAt = -Infinity;
  /** From the newest batch, as far as it has been needed. */
  #forecast: Forecast | null = null;
  /** The moment of the last frame. */
  #drawn = 0;

  /** @param welcome A player's. */
  constructor(welcome: Welcome, send: (message: ClientMessage) => void) {
    this.#welcome = welcome;
    this.#seat = welcome.seat ?? 0;
    this.#send = send;
    this.#view = new View(welcome.rules.team);
    this.#clock = new TickClock(welcome.physics_hz);
    this.#smoother = new ErrorSmoother(welcome.arena.size);
    this.#events = new EventDeduplicator(this.#seat, welcome.physics_hz);
  }

  batch(batch: Batch, now: number) {
    const view = this.#view;
    const old = view.live && this.#forecast && this.#predictAt(this.#forecast, this.#drawn);
    if (!view.live) this.#inputs.clear();
    view.apply(batch);
    if (!view.grid.life.length) return;

    const starts = !this.#clock.running;
    this.#clock.batch(batch.tick, now);
    this.#settleInputs(batch, now);
    this.#events.confirmed(batch.updates, batch.tick);
    this.#forecast = new Forecast(
      this.#welcome,
      view,
      [0, 1, 2, 3].filter((seat) => seat !== this.#seat),
    );
    // Nothing is smoothed that was not on the screen a moment ago, as in a hidden tab.
    if (old && this.#drawn >= view.tick)
      this.#smoother.correct(old, this.#predictAt(this.#forecast, this.#drawn));
    else this.#smoother = new ErrorSmoother(this.#welcome.arena.size);

    if (!view.live) this.#clock.stop();
    else if (starts) this.#sendSteering(now);
  }

  pong(tick: number | null, sentAt: number, now: number) {
    this.#clock.measure(tick, sentAt, now);
  }

  /** Either way the old timing is void, and the next batch starts the clock. */
  setRunning() {
    this.#clock.stop();
  }

  steer(steering: Steering | null, now: number) {
    this.#steering = steering && 'target' in steering ? { target: Math.round(steering.target) } : steering;
    this.#targetWaits = !!steering && 'target' in steering;
    if (!steering || 'target' in steering) return;
    const { latest } = this.#inputs;
    const repeats = latest && 'direction' in latest && latest.direction === steering.direction;
    if (!repeats) this.#sendSteering(now);
  }

  act(now: number) {
    this.#pressedAt = now;
    this.#sendAction(now);
  }

  frame(now: number): Scene | null {
    const forecast = this.#forecast;
    if (!forecast) return null;
    this.#sendAction(now);
    if (this.#isTargetDue(forecast, now)) this.#sendSteering(now);
    this.#drawn = this.#view.live ? this.#clock.tickAt(now) : this.#view.tick;
    const snapshot = this.#predictAt(forecast, this.#drawn);
    this.#smoother.apply(snapshot, now);
    this.#events.predicted(forecast.events.splice(0));
    const extras = copyExtras(forecast.extras);
    advanceExtras(extras, this.#drawn - forecast.tick);
    return { ...snapshot, extras, tick: this.#drawn, grid: forecast.grid, events: this.#events.take() };
  }

  /** The first step of which no part has been drawn. */
  #nextTick(now: number) {
    return Math.max(Math.floor(this.#clock.tickAt(now)), Math.ceil(this.#drawn)) + 1;
  }

  #sendAction(now: number) {
    const { rules } = this.#welcome;
    if (now - this.#pressedAt > EARLY_PRESS_MS || !rules.smash || !this.#clock.running) return;
    const { tick, extras, snapshot } = this.#view;
    const start = this.#inputs.actionTick(tick + 1) ?? extras.swings[this.#seat];
    if (
      snapshot.players[this.#seat]?.standing.out ||
      swingAt(rules, start, this.#nextTick(now)).phase !== 'ready'
    )
      return;
    this.#pressedAt = -Infinity;
    this.#steering ??= { direction: 0 };
    this.#sendSteering(now, true);
  }

  #sendSteering(now: number, action = false) {
    if (!this.#steering || !this.#clock.running) return;
    this.#targetWaits = false;
    this.#send(this.#inputs.add(this.#steering, action, this.#nextTick(now), now));
  }

  /**
   * A target waits for a frame that begins a step, as only a step's newest input applies. It waits longer while the
   * paddle would move the same without it: at an end of the wall, or at full speed after a pointer that is far ahead.
   */
  #isTargetDue({ snapshot }: Forecast, now: number): boolean {
    if (!this.#targetWaits || this.#clock.tickAt(now) <= Math.ceil(this.#drawn)) return false;
    const [player, sent, wanted] = [snapshot.players[this.#seat], this.#inputs.latest, this.#steering];
    if (!player || !sent || !wanted) return true;
    const setup = this.#welcome;
    const reach = setup.rules.motion.paddle_speed * Math.ceil(TARGET_HORIZON_SECONDS * setup.physics_hz);
    return travel(setup, player, wanted, reach) !== travel(setup, player, sent, reach);
  }

  #settleInputs({ updates }: Batch, now: number) {
    const inputs = this.#inputs;
    for (const update of updates) {
      const input = update.type === 'ack' && update.seat === this.#seat && inputs.acknowledge(update.seq);
      if (input && update.tick > input.tick) this.#clock.late(update.tick - 1, input.sentAt, now);
    }
    const { snapshot, extras, tick } = this.#view;
    const player = snapshot.players[this.#seat];
    if (player && inputs.applied && inputs.settled) {
      const speed = paddleSpeed(this.#welcome.rules, extras.swings[this.#seat], tick + 1);
      if (travel(this.#welcome, player, inputs.applied, speed) !== player.paddle.velocity)
        inputs.applied = null;
    }
  }

  /**
   * Plays the forecast on to this moment, with the player's own input. A finished match stays as it ended.
   * @param tick May have a fraction.
   */
  #predictAt(forecast: Forecast, tick: number) {
    const until = this.#view.live ? Math.max(tick, forecast.tick) : forecast.tick;
    const actionTick = this.#inputs.actionTick(this.#view.tick + 1);
    for (;;) {
      if (actionTick === forecast.tick + 1) forecast.act(this.#seat);
      const steering = this.#inputs.at(forecast.tick + 1);
      if (steering) forecast.steer(this.#seat, steering);
      if (forecast.tick + 1 > until) break;
      forecast.step();
    }
    const snapshot = copySnapshot(forecast.snapshot);
    advance(snapshot, until - forecast.tick);
    return snapshot;
  }
}
