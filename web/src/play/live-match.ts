import type { Grid, Update, Welcome } from '../../types/wire';
import type { MatchSetup, Scene } from '../net/scene.js';
import type { Session } from '../net/session.js';
import { swingAt } from '../net/smash.js';
import { loadItem, saveItem } from '../storage.js';
import { Coach, type Lesson } from './coach.js';
import { Controls } from './controls.js';
import type { RoomView } from './room-view.js';
import { Stage } from './stage.js';

const SEEN_ITEM = 'seen-match.1';

/** A match as this tab last drew it. It is kept through a reload, since no message tells who broke which brick. */
export interface SeenMatch {
  room: string;
  /** How many matches the room had finished before it. */
  matches: number;
  setup: MatchSetup;
  grid: Grid;
  /** Updates that leave its marks on an empty floor. */
  past: Update[];
}

/** The matches of one session: it puts the session's scenes on a stage, and sends it the player's steering. */
export class LiveMatch {
  readonly stage = new Stage();
  /** A batch of the present match has come. */
  hasBatch = false;
  /** The room as of the last message before the results, when a rotation may move the player. */
  view: RoomView | null = null;
  #session;
  #controls: Controls | null = null;
  #coach: Coach | null = null;
  #scene: Scene | null = null;

  constructor(session: Session) {
    this.#session = session;
  }

  /** The match that has just ended. Null if this tab did not see it. */
  get ending() {
    return this.#seenAfter((this.#session.room?.matches ?? 0) - 1);
  }

  /** The own swing. Null if there can be none. */
  get swing() {
    const { rules, seat } = this.view?.welcome ?? {};
    if (!rules?.smash || seat == null) return null;
    return swingAt(rules, this.#scene?.extras.swings[seat], this.#scene?.tick ?? 0);
  }

  /** Where the own paddle is, as a share of its wall. */
  get paddleShare() {
    const welcome = this.view?.welcome;
    const player = welcome?.seat != null && this.#scene?.players[welcome.seat];
    return player ? player.paddle.position / welcome.arena.size : 0.5;
  }

  update(view: RoomView) {
    const { welcome, room, seats } = view;
    if (room.phase === 'results') return;
    const before = this.view;
    const past = this.#seenAfter(room.matches)?.past;
    this.view = view;
    const moved = welcome.seat !== before?.welcome.seat || welcome.rules.name !== before?.welcome.rules.name;
    const unstarted = room.phase === 'lobby' || room.phase === 'countdown';
    if (moved || welcome.arena.size !== before?.welcome.arena.size) this.#takeControls(welcome);
    // The count also tells of a match that began while the connection was down.
    if (moved || unstarted || room.matches !== before?.room.matches) {
      this.hasBatch = false;
      this.#scene = null;
      this.stage.begin(welcome, unstarted ? [] : past);
      const learnt = loadItem('lessons')?.split(' ') ?? [];
      this.#coach = new Coach(welcome, learnt, (lessons) => saveItem('lessons', lessons.join(' ')));
    }
    this.stage.occupants = seats.map((occupant) => occupant && { ...occupant, name: occupant.label });
  }

  /** Draws one frame, and gives the lesson to show with it. */
  frame(now: number): Lesson | null {
    this.#controls?.poll(now);
    const scene = this.#session.frame();
    if (this.hasBatch) this.#scene = scene ?? (this.#scene && { ...this.#scene, events: [] });
    if (!this.#scene) return this.stage.showEmpty(now) ?? null;
    const cues = this.stage.show(this.#scene, now);
    return this.#coach?.lesson(this.#scene, cues) ?? null;
  }

  /** Call it when the page is hidden, which it is before it is reloaded or discarded. */
  save() {
    const seen = this.#seen;
    if (seen) saveItem(SEEN_ITEM, JSON.stringify(seen), 'sessionStorage');
  }

  close() {
    this.save();
    this.#controls?.close();
  }

  get #seen(): SeenMatch | null {
    if (!this.view || !this.#scene) return null;
    const { room, welcome } = this.view;
    const { arena, rules, physics_hz, seat } = welcome;
    return {
      room: welcome.room,
      matches: room.matches,
      setup: { arena, rules, physics_hz, seat },
      grid: this.#scene.grid,
      past: this.stage.court?.marks.asUpdates() ?? [],
    };
  }

  /** What this tab has seen of the room's match after so many others. */
  #seenAfter(matches: number) {
    const seen: SeenMatch | null = this.#seen ?? JSON.parse(loadItem(SEEN_ITEM, 'sessionStorage') ?? 'null');
    return seen?.room === this.#session.welcome?.room && seen?.matches === matches ? seen : null;
  }

  #takeControls({ seat, rules, arena: { size, unit } }: Welcome) {
    const session = this.#session;
    this.#controls?.close();
    this.#controls = null;
    if (seat == null) return;
    this.#controls = new Controls({
      seat,
      size,
      unit,
      hasAction: !!rules.smash,
      isPlaying: () => session.room?.phase === 'playing',
      share: () => this.paddleShare,
      shareAt: (clientX) => this.stage.court?.shareAt(clientX) ?? 0.5,
      steer: (steering) => {
        if (this.#coach) this.#coach.steered = true;
        session.steer(steering);
      },
      act: () => session.act(),
    });
  }
}
