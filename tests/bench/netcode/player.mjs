import { WebSocket } from 'ws';
import { inSeatSpace } from '../../../web/src/net/predict/geometry.js';
import { Session } from '../../../web/src/net/session.js';
import { isSmashed } from '../../../web/src/net/smash.js';
import { View } from '../../../web/src/net/view.js';

/** A drawn bounce and the server's are the same one if they are this close, in seconds. */
const SAME_WITHIN = 0.25;
/** Balls are taken up to this far off centre, in halves of the paddle: so many meet an end, and some miss. */
const WIDEST_AIM = 1.25;
/** At every other ball it swings, up to this many seconds before the ball lands: so some swings are too early. */
const EARLIEST_SWING = 0.25;

const isSmash = (update) => update.type === 'traits' && isSmashed(update.traits);

/** Plays from the scenes of the browser client's own network code, and compares them with what the server did. */
export class Player {
  /** For each frame, how far the own paddle was drawn from where the server had it at that moment, in units. */
  errors = [];
  /** For each frame, how far it was ahead of the newest batch, in milliseconds. */
  leads = [];
  inputs = 0;
  lateInputs = 0;
  /** Bounces at the own paddle and wall. */
  #drawn = [];
  #scored = [];
  /** The own smashes that were drawn ahead of the server's data, and all that the server made. */
  #smashes = { drawn: [], made: [] };
  #session;
  #pointer;
  #view = new View(false);
  /** Frames that the server's data has yet to reach. */
  #frames = [];
  #stamps = new Map();
  #steering = '';
  #chase = { id: -1 };

  /** With `pointer` it steers to targets, as a mouse does; without, by direction, as keys do. */
  constructor(url, room, pointer) {
    this.#pointer = pointer;
    const stamps = this.#stamps;
    class WatchedSocket extends WebSocket {
      send(text) {
        const { type, seq, tick } = JSON.parse(text);
        if (type === 'input') stamps.set(seq, tick);
        super.send(text);
      }
    }
    const link = { url, WebSocket: WatchedSocket, clock: globalThis };
    this.#session = new Session(link, { name: 'Bench', room }, (message) => this.#hear(message));
  }

  get session() {
    return this.#session;
  }

  /** The drawn bounces that the server's data has passed, each with the surface that the server scored. */
  verdicts() {
    const within = SAME_WITHIN * this.#session.welcome.physics_hz;
    const judged = this.#drawn.filter(({ tick }) => tick + within <= this.#view.tick);
    return judged.map((drawn) => {
      const near = this.#scored.filter(({ id, tick }) => id === drawn.id && Math.abs(tick - drawn.tick) <= within);
      return { ...drawn, scored: (near.find(({ surface }) => surface === drawn.surface) ?? near[0])?.surface };
    });
  }

  /** For each drawn smash that the server's data has passed, whether the server made it. */
  smashVerdicts() {
    const within = SAME_WITHIN * this.#session.welcome.physics_hz;
    const { drawn, made } = this.#smashes;
    const judged = drawn.filter(({ tick }) => tick + within <= this.#view.tick);
    return judged.map((smash) => made.some(({ id, tick }) => id === smash.id && Math.abs(tick - smash.tick) <= within));
  }

  frame() {
    const scene = this.#session.frame();
    if (!scene || !this.#view.live) return;
    const { seat, arena, physics_hz } = this.#session.welcome;
    const { paddle, standing } = scene.players[seat];
    this.#frames.push({ tick: scene.tick, position: paddle.position });
    this.leads.push(((scene.tick - this.#view.tick) * 1000) / physics_hz);

    const along = ({ course }) => (seat % 2 ? course.x : course.y);
    for (const event of scene.events) {
      if (event.tick <= this.#view.tick) continue;
      const ball = scene.balls.find(({ id }) => id === event.id);
      if (isSmash(event) && ball?.owner === seat) this.#smashes.drawn.push(event);
      if (event.type !== 'bounce' || event.seat !== seat) continue;
      this.#drawn.push({ ...event, edge: ball && Math.abs(along(ball) - paddle.position) > standing.length * 0.45 });
    }

    const coming = scene.balls.flatMap((ball) => {
      const { y, vy } = inSeatSpace(ball.course, seat, arena.size);
      const ticks = Math.max(0, y - arena.paddle_depth) / -vy;
      const velocity = seat % 2 ? ball.course.vx : ball.course.vy;
      return vy < 0 ? { id: ball.id, ticks, place: along(ball) + velocity * ticks } : [];
    });
    const [ball] = coming.sort((a, b) => a.ticks - b.ticks);
    if (!ball) return void (this.#chase = { id: -1 });
    if (ball.id !== this.#chase.id) {
      const swingAt = (2 * Math.random() - 1) * EARLIEST_SWING * physics_hz;
      this.#chase = { id: ball.id, aim: (2 * Math.random() - 1) * WIDEST_AIM, swingAt };
    }
    if (ball.ticks < this.#chase.swingAt) this.#session.act();
    const target = ball.place + (this.#chase.aim * standing.length) / 2;
    const way = target - paddle.position;
    const direction = Math.abs(way) < 8 * arena.unit ? 0 : Math.sign(way);
    // A hand closes in on its mark, so a pointer gives a new target on every frame until it is there.
    this.#steer(this.#pointer && direction ? { target: paddle.position + way * 0.8 } : { direction });
  }

  #steer(steering) {
    if (this.#steering !== (this.#steering = JSON.stringify(steering))) this.#session.steer(steering);
  }

  #hear(message) {
    if (message?.type === 'game_over') this.#session.send({ type: 'ready' });
    if (message?.type !== 'batch') return;
    const view = this.#view;
    if (view.follows(message)) {
      for (const update of message.updates) {
        this.#judgeFramesBefore(update.tick);
        view.update(update);
        if (isSmash(update)) this.#smashes.made.push(update);
        if (update.seat !== this.#session.welcome.seat) continue;
        if (update.type === 'bounce') this.#scored.push(update);
        if (update.type === 'ack') this.inputs++;
        if (update.type === 'ack' && update.tick > this.#stamps.get(update.seq)) this.lateInputs++;
      }
      this.#judgeFramesBefore(message.tick);
    }
    view.finish(message);
    if (view.live) return;
    // What was drawn past the end of a match was never played.
    this.#frames = [];
    this.#drawn = this.#drawn.filter(({ tick }) => tick <= view.tick);
    this.#smashes.drawn = this.#smashes.drawn.filter(({ tick }) => tick <= view.tick);
  }

  #judgeFramesBefore(tick) {
    const { seat, arena } = this.#session.welcome;
    const { position, velocity } = this.#view.snapshot.players[seat].paddle;
    while (this.#frames.length && this.#frames[0].tick < tick) {
      const frame = this.#frames.shift();
      this.errors.push(Math.abs(position + velocity * (frame.tick - this.#view.tick) - frame.position) / arena.unit);
    }
  }
}
