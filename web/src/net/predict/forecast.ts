import type { MatchSetup, Steering } from '../scene.js';
import type { Ball, Update } from '../../../types/wire';
import { type View, advance, advanceExtras, copyExtras, copySnapshot } from '../view.js';
import { perksOf } from '../perks.js';
import { paddleSpeed, swingAt } from '../smash.js';
import { Contacts } from './contacts.js';
import { pickupFate, travel } from './paddle.js';

/** The match played on from a view by the server's rules of motion. Scores and all that is random are left alone. */
export class Forecast {
  tick;
  snapshot;
  grid;
  extras;
  /** The contacts, swings and catches foreseen, until someone takes them. */
  events: Update[] = [];
  #setup;
  #contacts;
  #unknownSeats;
  /** By seat. */
  #steerings: Steering[];

  /** @param unknownSeats Those whose input can only be guessed. */
  constructor(setup: MatchSetup, { tick, snapshot, grid, extras }: View, unknownSeats: number[] = []) {
    this.tick = tick;
    this.snapshot = copySnapshot(snapshot);
    this.grid = { life: [...grid.life], kind: [...grid.kind] };
    this.extras = copyExtras(extras);
    this.#setup = setup;
    this.#unknownSeats = unknownSeats;
    this.#contacts = new Contacts(setup, this, unknownSeats);
    // Until told otherwise, a paddle at full speed keeps going, and any other is on its last step.
    this.#steerings = snapshot.players.map((player, seat) => {
      const { position, velocity } = player?.paddle ?? { position: 0, velocity: 0 };
      const atFullSpeed = Math.abs(velocity) === this.#nextSpeed(seat);
      return atFullSpeed ? { direction: Math.sign(velocity) } : { target: position + velocity };
    });
  }

  /** Holds from the next step on. */
  steer(seat: number, steering: Steering) {
    const player = this.snapshot.players[seat];
    this.#steerings[seat] = steering;
    if (player) player.paddle.velocity = travel(this.#setup, player, steering, this.#nextSpeed(seat));
  }

  /** Begins a swing on the next step, if the seat is ready for one. */
  act(seat: number) {
    if (swingAt(this.#setup.rules, this.extras.swings[seat], this.tick + 1).phase !== 'ready') return;
    this.extras.swings[seat] = this.tick + 1;
    this.events.push({ type: 'swing', tick: this.tick, seat });
  }

  step() {
    this.tick++;
    advance(this.snapshot, 1);
    advanceExtras(this.extras, 1);
    for (const ball of this.snapshot.balls) if (!this.#isWaiting(ball)) this.#contacts.resolve(ball);
    this.#launchServes();
    this.extras.swings.forEach((start, seat) => {
      if (swingAt(this.#setup.rules, start, this.tick).phase === 'swinging') this.#contacts.smash(seat);
    });
    this.#endPickups();
    this.#steerings.forEach((steering, seat) => this.steer(seat, steering));
  }

  #nextSpeed(seat: number) {
    return paddleSpeed(this.#setup.rules, this.extras.swings[seat], this.tick + 1);
  }

  #isWaiting(ball: Ball) {
    return this.extras.serves.some(({ id }) => id === ball.id);
  }

  #launchServes() {
    for (const { id, at, vx, vy } of this.extras.serves) {
      const ball = this.snapshot.balls.find((each) => each.id === id);
      if (ball && at <= this.tick) Object.assign(ball.course, { vx, vy });
    }
    this.extras.serves = this.extras.serves.filter(({ at }) => at > this.tick);
  }

  #endPickups() {
    this.extras.pickups = this.extras.pickups.filter((pickup) => {
      const fate = pickupFate(
        this.#setup,
        pickup,
        this.snapshot.players[pickup.seat],
        perksOf(this.extras, pickup.seat),
      );
      if (fate && !this.#unknownSeats.includes(pickup.seat))
        this.events.push({ type: 'pickup_end', tick: this.tick, id: pickup.id, caught: fate === 'caught' });
      return !fate;
    });
  }
}
