import type { Scene, SceneSource, Steering } from './scene.js';
import type {
  ClientMessage,
  GameOver,
  Join,
  RoomState,
  ServerMessage,
  Spectator,
  TallyRow,
  Welcome,
} from '../../types/wire';
import { Connection, type Failure } from './connection.js';
import type { Endpoint } from './endpoint.js';
import { copyExtras } from './view.js';
import { Interpolator } from './playback.js';
import { Predictor } from './predict/predictor.js';

/** The weight of a new sample in the ping that is shown. */
const PING_WEIGHT = 0.25;
/** The silence after which the link counts as stalled. A pong is due every 500 ms in any phase. */
const STALL_MS = { match: 1000, elsewhere: 3000 };

const samePaddle = (a: Welcome, b: Welcome): boolean => a.seat === b.seat && a.arena.size === b.arena.size;

/** The client's state of one room, kept up to date from the server's messages. It does not touch the DOM. */
export class Session {
  status: 'joining' | 'joined' | 'reconnecting' | 'failed' = 'joining';
  /** The socket is open but has gone silent. It may yet recover without a new join. */
  stalled = false;
  failure: Failure | null = null;
  welcome: Welcome | null = null;
  room: RoomState | null = null;
  /** Everyone with no seat, in order of turn. */
  queue: Spectator[] = [];
  tally: TallyRow[] = [];
  /** When the room's phase ends by itself, on the endpoint's clock. */
  phaseEndsAt: number | null = null;
  result: GameOver | null = null;
  /** In milliseconds. */
  roundTrip: number | null = null;

  #clock;
  #connection;
  #onChange;
  #source: SceneSource | null = null;
  /** The scene to show until the first batch, after joining in a pause. */
  #still: Scene | null = null;
  #running = false;
  /** Null until the player steers in this seat, since any input ends the bot's help on dropping in. */
  #steering: Steering | null;

  /**
   * @param onChange Told of each message once it has taken effect, and of
   * each change of status.
   */
  constructor(endpoint: Endpoint, join: Omit<Join, 'protocol'>, onChange: (message?: ServerMessage) => void) {
    this.#clock = endpoint.clock;
    this.#onChange = onChange;
    // A key that was down before a reload is down no longer.
    this.#steering = join.token ? { direction: 0 } : null;
    // Someone who only watches is shown the match late, and gains little from datagrams.
    if (endpoint.WebTransport && !join.spectate) join = { ...join, datagrams: true };
    this.#connection = new Connection(endpoint, join, {
      message: (message) => this.#receive(message),
      pong: (tick, sentAt) => {
        const sample = this.#now - sentAt;
        this.roundTrip = sample * PING_WEIGHT + (this.roundTrip ?? sample) * (1 - PING_WEIGHT);
        this.#source?.pong(tick, sentAt, this.#now);
      },
      silent: (ms) => this.#noteSilence(ms),
      dropped: () => this.#interrupt(this.welcome ? 'reconnecting' : 'joining'),
      failed: (failure) => {
        this.failure = failure;
        this.#interrupt('failed');
      },
    });
  }

  get carrier() {
    return this.#connection.carrier;
  }

  send(message: ClientMessage) {
    this.#connection.send(message);
  }

  steer(steering: Steering) {
    this.#steering = steering;
    this.#source?.steer(steering, this.#now);
  }

  /** A press of the action. */
  act() {
    this.#source?.act(this.#now);
  }

  /** The scene to draw. Call it once for each display frame. */
  frame(now = this.#now) {
    return this.#source?.frame(now) ?? this.#still;
  }

  /** Gives the seat up at once. */
  leave() {
    this.send({ type: 'leave' });
    this.close();
  }

  /** Disconnects. The server holds the seat for its grace period. */
  close() {
    this.#connection.close();
  }

  get #now() {
    return this.#clock.performance.now();
  }

  #receive(message: ServerMessage) {
    switch (message.type) {
      case 'welcome':
        if (this.welcome && !samePaddle(this.welcome, message)) this.#steering = null;
        this.status = 'joined';
        this.welcome = message;
        this.#still = null;
        this.#running = false;
        this.#source =
          message.seat == null ? new Interpolator(message) : new Predictor(message, (m) => this.send(m));
        this.#source.steer(this.#steering, this.#now);
        this.#connection.ping();
        break;
      case 'room':
        this.room = message;
        this.phaseEndsAt = message.ends_in_ms == null ? null : this.#now + message.ends_in_ms;
        if (message.phase !== 'results') this.result = null;
        this.#setRunning(message.phase === 'playing');
        break;
      case 'queue':
        this.queue = message.people;
        break;
      case 'tally':
        this.tally = message.rows;
        break;
      case 'batch':
        this.#source?.batch(message, this.#now);
        break;
      case 'still': {
        const { snapshot, extras, tick, grid } = message;
        this.#still = { ...snapshot, extras: copyExtras(extras), tick, grid, events: [] };
        break;
      }
      case 'game_over':
        this.result = message;
        this.#setRunning(false);
        break;
    }
    this.#onChange(message);
  }

  #noteSilence(ms: number) {
    const inMatch = ['countdown', 'playing', 'paused'].includes(this.room?.phase ?? '');
    const stalled = ms >= (inMatch ? STALL_MS.match : STALL_MS.elsewhere);
    if (stalled === this.stalled) return;
    this.stalled = stalled;
    this.#onChange();
  }

  #interrupt(status: Session['status']) {
    this.stalled = false;
    this.status = status;
    this.#setRunning(false);
    this.#onChange();
  }

  #setRunning(running: boolean) {
    if (running === this.#running) return;
    this.#running = running;
    this.#source?.setRunning(running, this.#now);
    // Only a running match has a tick to set the clock by.
    if (running) this.#connection.ping();
  }
}
