// What the network code gives the court to draw.

import type { Batch, Extras, Grid, PickupKind, Snapshot, Update, Welcome } from '../../types/wire';

/** The fixed parameters of a match, and the seat from which it is seen. */
export type MatchSetup = Pick<Welcome, 'arena' | 'rules' | 'physics_hz' | 'seat'>;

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
