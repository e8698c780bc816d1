import type { MatchSetup } from '../src/net/scene.js';
import type {
  ClientMessage,
  Grid,
  Spectator,
  RoomState,
  Strength,
  TallyRow,
  Update,
  Welcome,
} from './wire';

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
