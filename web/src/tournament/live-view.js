/** @import { Scene } from '../net/scene.js' */
/** @import { ServerMessage } from '../../types/wire' */
/** @import { Endpoint } from '../net/connection.js' */

import { Court } from '../draw/court.js';
import { formatScore, formatTime } from '../format.js';
import { distinctNames } from '../names.js';
import { Session } from '../net/session.js';
import { fill, make, seatMark, setText, setVisible } from '../ui/dom.js';
import { colourSides } from '../ui/side-colours.js';
import { verdict } from '../verdict.js';
import { Cues } from '../play/cues.js';
import '../play/live-view.css';

/** How long a room in which nothing is played is worth showing: before its match, and after it. */
const PATIENCE_MS = { before: 6000, after: 3000 };

const banner = make('p', 'banner');
const courtElement = make('div', { className: 'court', role: 'img', ariaLabel: 'A live match' }, banner);
const court = new Court(courtElement);

/** Watches one room at a time, and draws its match with the scores and the clock. */
export class LiveView {
  /** @type {string | null} */
  room = null;
  #title = make('span', '');
  #clock = make('b', '');
  #scores = make('ol', 'live-scores');
  element = make(
    'div',
    { id: 'live' },
    make('h2', 'caption', this.#title, this.#clock),
    courtElement,
    this.#scores,
  );
  /** @type {Session | null} */
  #session = null;
  /** By seat. @type {HTMLElement[]} */
  #points = [];
  /** @type {Cues | null} */
  #cues = null;
  #lastPlayedAt = 0;
  #endpoint;
  #describeLobby;

  /**
   * @param {Endpoint} endpoint
   * @param {(session: Session, now: number) => string} describeLobby
   */
  constructor(endpoint, describeLobby = () => 'Waiting for the players') {
    this.#describeLobby = describeLobby;
    this.#endpoint = endpoint;
  }

  /**
   * @param {string | null} room Null stops watching.
   * @param {string} [title]
   */
  watch(room, title = '') {
    this.#lastPlayedAt = performance.now();
    if (room === this.room && !this.#session?.failure) return;
    this.#session?.leave();
    this.room = room;
    const join = { name: '', room, spectate: true };
    this.#session = room ? new Session(this.#endpoint, join, (message) => this.#changed(message)) : null;
    setText(this.#title, title);
    setText(this.#clock, '');
    fill(this.#scores, []);
    courtElement.classList.add('blank');
  }

  /**
   * Whether another room should have its turn.
   * @param {number} now
   */
  isStale(now) {
    const session = this.#session;
    return !session || now - this.#lastPlayedAt > PATIENCE_MS[session.result ? 'after' : 'before'];
  }

  /** Its match has ended by being played, or cannot be watched. */
  get isOver() {
    return !!(this.#session?.result ?? this.#session?.failure);
  }

  /**
   * @param {number} now
   * @param {string} otherwise What to say while it watches no room.
   */
  frame(now, otherwise) {
    const session = this.#session;
    const phase = session?.status === 'joined' && session.room?.phase;
    if (phase === 'countdown' || phase === 'playing') this.#lastPlayedAt = now;
    const scene = session?.frame(now);
    if (scene) this.#draw(scene, now);
    const result = session?.result;
    const lobby = session && phase === 'lobby' && this.#describeLobby(session, now);
    const waiting = session?.failure?.message ?? (lobby || 'Starting…');
    const isShown = scene && !session?.failure;
    const text = !session
      ? otherwise
      : result
        ? verdict({ ...result, names: distinctNames(result.names) })
        : isShown
          ? ''
          : waiting;
    setText(banner, text);
    setVisible(banner, text);
  }

  /** @type {(scene: Scene, now: number) => void} */
  #draw(scene, now) {
    courtElement.classList.toggle('blank', false);
    court.draw(scene, this.#cues?.of(scene) ?? [], now);
    const { time_left, elapsed } = scene.meters;
    const seconds = (time_left ?? elapsed) / (this.#session?.welcome?.physics_hz ?? 1);
    setText(this.#clock, scene.extras.sudden_death ? 'Sudden death' : formatTime(seconds));
    scene.players.forEach(
      (player, seat) =>
        player && this.#points[seat] && setText(this.#points[seat], formatScore(player.score)),
    );
  }

  /** @param {ServerMessage} [message] */
  #changed(message) {
    if (message?.type === 'welcome') {
      court.reset(message);
      this.#cues = new Cues(message);
      colourSides(this.#scores, message.rules);
    }
    if (message?.type !== 'room' || message.phase === 'results') return;
    const names = distinctNames(message.seats.map((occupant) => occupant?.name));
    court.names = names;
    this.#points = names.map(() => make('b', ''));
    fill(
      this.#scores,
      names.map(
        (name, seat) =>
          name != null && make('li', '', seatMark(seat), make('bdi', 'name', name), this.#points[seat]),
      ),
    );
  }
}
