import type {
  Batch,
  ClientMessage,
  Extras,
  Grid,
  PickupKind,
  Spectator,
  RoomState,
  Snapshot,
  Strength,
  TallyRow,
  Update,
  Welcome,
} from './wire';

/** What a paddle is asked to do, in the arena's own axes: the fields of an `input` message. */
export type Steering = { direction: number } | { target: number };

/** All that one frame draws. Positions may have fractions. A renderer must not change it. */
export interface Scene extends Snapshot {
  /** The moment shown, with a fraction. */
  tick: number;
  grid: Grid;
  extras: Extras;
  /** What has happened since the scene before, each thing once. */
  events: Update[];
}

/** Something to show, sound or announce: an update, or what the page has made of one. */
export type Cue =
  | Update
  | { type: 'smash'; tick: number; id: number; seat: number }
  | { type: 'catch'; tick: number; seat: number; kind: PickupKind }
  | { type: 'recovered'; tick: number; seat: number };

/** Turns batches into scenes, and steering into inputs. Every time is in milliseconds on the session's clock. */
export interface SceneSource {
  batch(batch: Batch, now: number): void;
  /** `tick` is the server's newest when it answered, or null while no match is running. */
  pong(tick: number | null, sentAt: number, now: number): void;
  /** The match has started or resumed, or has paused or ended. It starts out not running. */
  setRunning(running: boolean, now: number): void;
  /** Called on each change, also before the match starts. With null, no input is sent. */
  steer(steering: Steering | null, now: number): void;
  /** Called on each press of the action. */
  act(now: number): void;
  /** Called once for each display frame, but not in a hidden tab. Null until the first keyframe. */
  frame(now: number): Scene | null;
}

/** The part of the global scope that tells the time. A test gives its own. */
export interface Clock {
  performance: { now(): number };
  setTimeout(run: () => void, ms: number): number;
  clearTimeout(timer: number): void;
}

/** The fixed parameters of a match, and the seat from which it is seen. */
export type MatchSetup = Pick<Welcome, 'arena' | 'rules' | 'physics_hz' | 'seat'>;

/** A match as this tab last drew it. */
export interface SeenMatch {
  room: string;
  /** How many matches the room had finished before it. */
  matches: number;
  setup: MatchSetup;
  /** The person in each seat. */
  ids: (number | null | undefined)[];
  grid: Grid;
  /** Updates that leave its marks on an empty floor. */
  past: Update[];
}

/** The person or bot in a seat, as the scoreboard shows them. Null for an empty seat. */
export type Occupant = { name: string; bot?: unknown; away?: boolean } | null;

/** Which room to enter, and as what. With no `room` it is quick play. */
export type { RoomRequest } from '../src/navigation.js';

export type Send = (message: ClientMessage) => void;

/** Someone in a room, seated or not, or a bot. */
export interface Person extends Partial<Pick<Spectator, 'player' | 'away'>> {
  /** The room's number for them. A bot has none. */
  id?: number | null;
  name: string;
  /** The name to show: no two in a room are the same. */
  label: string;
  bot?: Strength | null;
  ready?: boolean;
  wins?: number;
}

/** A room as one client sees it. A person is one object, in whichever of its fields they appear. */
export interface RoomView {
  welcome: Welcome;
  room: RoomState;
  people: Person[];
  seats: (Person | null)[];
  /** Those who want a seat, in order of turn. */
  queue: Person[];
  /** Those who do not. */
  watchers: Person[];
  tally: (TallyRow & { label: string })[];
  self: Person | null;
  host: Person | null;
  hosting: boolean;
  /** In the lobby or on the results screen. */
  gathering: boolean;
}

/** The controller of one route: the front page, a room, a replay. The router runs one at a time. */
export interface Activity {
  /** Called once for each display frame. */
  frame?(now: number): void;
  /** Called on the browser's Back. True if it has dealt with that itself, and goes on running. */
  interceptBack?(): boolean;
  close?(): void;
}
