export type { RoomRequest } from '../src/navigation.js';

/** The controller of one route: the front page, a room, a replay. The router runs one at a time. */
export interface Activity {
  /** Called once for each display frame. */
  frame?(now: number): void;
  /** Called on the browser's Back. True if it has dealt with that itself, and goes on running. */
  interceptBack?(): boolean;
  close?(): void;
}
