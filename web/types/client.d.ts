import type { Batch, Grid, Snapshot, Update, Welcome } from './wire';

/** What a paddle is asked to do, in the arena's own axes: the fields of an `input` message. */
export type Steering = { direction: number } | { target: number };

/** All that one frame draws. Positions may have fractions. A renderer must not change it. */
export interface Scene extends Snapshot {
  /** The moment shown, with a fraction. */
  tick: number;
  grid: Grid;
  /** What has happened since the scene before, each thing once, for effects, sounds and announcements. */
  events: Update[];
}

/** Turns batches into scenes, and steering into inputs. Every time is in milliseconds on the session's clock. */
export interface SceneSource {
  batch(batch: Batch, now: number): void;
  /** `tick` is the server's newest when it answered, or null while no match is running. */
  pong(tick: number | null, sentAt: number, now: number): void;
  /** The match has started or resumed, or has paused or ended. It starts out not running. */
  setRunning(running: boolean, now: number): void;
  /** Called on each change, also before the match starts. */
  steer(steering: Steering, now: number): void;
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

/** The person or bot in a seat, as the scoreboard shows them. Null for an empty seat. */
export type Occupant = { name: string; bot?: unknown; away?: boolean } | null;

/** The controller of one route: the front page, a room, a replay. The router runs one at a time. */
export interface Activity {
  /** Called once for each display frame. */
  frame?(now: number): void;
  /** Called on the browser's Back. True if it has dealt with that itself, and goes on running. */
  interceptBack?(): boolean;
  close?(): void;
}
