import type { CellKind, ModeListing } from './wire';

/** What one symbol of a map stands for. */
export interface LegendEntry {
  life?: number;
  tag?: string;
  points?: number;
  event?: string;
  wall?: boolean;
  gate?: string;
  exit?: string;
  until?: string;
}

export interface Level {
  name?: string;
  /** Rows of equal length, with one code point for each cell. Without one the board is generated. */
  map?: string[];
  legend?: Record<string, LegendEntry>;
  rules?: { targets?: Target[] };
  same_board?: boolean;
}

export interface Target {
  type?: string;
  id?: string;
  tag?: string;
  level?: string;
  levels?: string[];
  text?: string;
  optional?: boolean;
}

/** A mode file as JSON, with only the keys that are written. Those not named here are known from the schema alone. */
export interface ModeFile {
  name?: string;
  campaign?: boolean;
  journey?: boolean;
  team?: boolean;
  sides?: number[][];
  levels?: Level[];
  targets?: Target[];
  legend?: Record<string, LegendEntry>;
  [key: string]: unknown;
}

/** The part of JSON Schema that the form reads. */
export interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: (string | null)[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

/** The way to a value in a mode file. */
export type Path = (string | number)[];

/** A fault or a warning. Levels count from 0, and lines, rows and columns from 1. */
export interface Finding {
  line: number;
  key: string;
  message: string;
  cells: { level: number; row: number; column: number }[];
}

/** The server's answer to a check or an edit. `file` is null if the text does not parse. */
export interface Verdict {
  source?: string | null;
  file?: ModeFile | null;
  faults: Finding[];
  warnings: Finding[];
}

/** A draft at one moment, in both its forms. It is never changed in place. */
export interface Revision {
  source: string;
  file: ModeFile | null;
  /** The form that lacks the latest change, until the server has converted it. */
  stale: 'source' | 'file' | null;
}

/** A column and a row of the area that can be painted, from 0. */
export type Cell = [x: number, y: number];

/** How a symbol is drawn, and what a screen reader calls it. */
export interface Tile extends CellKind {
  life: number;
  text: string;
}

export interface Simulation {
  matches: number;
  players: number;
  unfinished: number;
  won: number | null;
  seconds: { shortest: number; median: number; longest: number };
  lengths: number[];
  endings: { reason: string; matches: number }[];
  seats: { seat: number; wins: number; share: number }[];
  cells: number;
  heat: { level: number; counts: number[] }[];
  warnings: Finding[];
}

/** A mode with its text. A shared mode's `name` is its id. */
export type ModeDetails = ModeListing & { title: string; shared: boolean; source: string };

export interface OwnMode {
  id: string;
  title: string;
  description: string;
  shared_at_ms: number;
}
