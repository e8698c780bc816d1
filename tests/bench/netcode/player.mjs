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
/** A frame that takes longer than this shows that the machine is too busy to be fair to the link. */
const SLOW_FRAME_MS = 34;

const isSmash = (update) => update.type === 'traits' && isSmashed(update.traits);

/** A session that plays from its own scenes, and compares them with what the server did. */
export class Player extends Session {
  /** For each frame, how far the own paddle was drawn from where the server had it at that moment, in units. */
  #errors = [];
  /** For each frame, how far it was ahead of the newest batch, in milliseconds. */
  #leads = [];
  #counts = { inputs: 0, lateInputs: 0, framesOnDatagrams: 0, slowFrames: 0, longestWaitMs: 0, joins: 0 };
  #framedAt = null;
  #batchAt = null;
  /** Bounces at the own paddle and wall. */
  #drawn = [];
  #scored = [];
  /** The own smashes that were drawn ahead of the server's data, and all that the server made. */
  #smashes = { drawn: [], made: [] };
  #pointer;
  #view = new View(false);
  /** Frames that the server's data has yet to reach. */
  #frames = [];
  #stamps = new Map();
  #steering = '';
  #chase = { id: -1 };

  /** With `pointer` it steers to targets, as a mouse does; without, by direction, as keys do. */
  constructor(endpoint, join, onChange, { pointer }) {
    super(endpoint, join, (message) => (this.#hear(message), onChange(message)));
    this.#pointer = pointer;
  }

  report() {
    const [pointer, errors, leads] = [this.#pointer, this.#errors, this.#leads];
    return { pointer, errors, leads, ...this.#counts, bounces: this.#verdicts(), smashes: this.#smashVerdicts() };
  }

  send(message) {
    if (message.type === 'input') this.#stamps.set(message.seq, message.tick);
    super.send(message);
  }

  move(steering) {
    this.steer(steering);
  }

  swing() {
    this.act();
  }

  /** The drawn bounces that the server's data has passed, each with the surface that the server scored. */
  #verdicts() {
    const within = SAME_WITHIN * this.welcome.physics_hz;
    const judged = this.#drawn.filter(({ tick }) => tick + within <= this.#view.tick);
    return judged.map((drawn) => {
      const near = this.#scored.filter(({ id, tick }) => id === drawn.id && Math.abs(tick - drawn.tick) <= within);
      return { ...drawn, scored: (near.find(({ surface }) => surface === drawn.surface) ?? near[0])?.surface };
    });
  }

  /** For each drawn smash that the server's data has passed, whether the server made it. */
  #smashVerdicts() {
    const within = SAME_WITHIN * this.welcome.physics_hz;
    const { drawn, made } = this.#smashes;
    const judged = drawn.filter(({ tick }) => tick + within <= this.#view.tick);
    return judged.map((smash) => made.some(({ id, tick }) => id === smash.id && Math.abs(tick - smash.tick) <= within));
  }

  frame() {
    const scene = super.frame();
    if (scene && this.#view.live) this.#play(scene);
    else this.#framedAt = null;
    return scene;
  }

  #play(scene) {
    const { seat, arena, physics_hz } = this.welcome;
    const { paddle, standing } = scene.players[seat];
    const now = performance.now();
    this.#frames.push({ tick: scene.tick, position: paddle.position });
    this.#leads.push(Math.round(((scene.tick - this.#view.tick) * 1000) / physics_hz));
    if (this.carrier === 'datagrams') this.#counts.framesOnDatagrams++;
    if (now - (this.#framedAt ?? now) > SLOW_FRAME_MS) this.#counts.slowFrames++;
    this.#framedAt = now;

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
    if (ball.ticks < this.#chase.swingAt) this.swing();
    const target = ball.place + (this.#chase.aim * standing.length) / 2;
    const way = target - paddle.position;
    const direction = Math.abs(way) < 8 * arena.unit ? 0 : Math.sign(way);
    // A hand closes in on its mark, so a pointer gives a new target on every frame until it is there.
    this.#steer(this.#pointer && direction ? { target: paddle.position + way * 0.8 } : { direction });
  }

  #steer(steering) {
    if (this.#steering !== (this.#steering = JSON.stringify(steering))) this.move(steering);
  }

  #hear(message) {
    if (message?.type === 'welcome') this.#counts.joins++;
    if (message?.type === 'game_over') this.send({ type: 'ready' });
    if (message?.type === 'offer') this.send({ type: 'choose', option: Math.floor(Math.random() * 3) });
    if (message?.type !== 'batch') return;
    const [view, counts, now] = [this.#view, this.#counts, performance.now()];
    if (view.live) counts.longestWaitMs = Math.max(counts.longestWaitMs, now - this.#batchAt);
    this.#batchAt = now;
    if (view.follows(message)) {
      for (const update of message.updates) {
        this.#judgeFramesBefore(update.tick);
        view.update(update);
        if (isSmash(update)) this.#smashes.made.push(update);
        if (update.seat !== this.welcome.seat) continue;
        if (update.type === 'bounce') this.#scored.push(update);
        if (update.type !== 'ack') continue;
        counts.inputs++;
        if (update.tick > this.#stamps.get(update.seq)) counts.lateInputs++;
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
    const { seat, arena } = this.welcome;
    const { position, velocity } = this.#view.snapshot.players[seat].paddle;
    while (this.#frames.length && this.#frames[0].tick < tick) {
      const frame = this.#frames.shift();
      const error = Math.abs(position + velocity * (frame.tick - this.#view.tick) - frame.position) / arena.unit;
      this.#errors.push(Math.round(error * 100) / 100);
    }
  }
}
