// The binary form of a batch, decoded to the shape of the JSON form. docs/reference/wire-formats.md has the layout.

import type {
  BallTraits,
  Batch,
  Course,
  Extras,
  Grid,
  Meters,
  Player,
  Progress,
  Snapshot,
  Update,
} from '../../types/wire';

const SURFACES = ['paddle', 'goal', 'wall', 'shield'] as const;
const CAUSES = ['brick', 'goal', 'concede', 'save'] as const;
const PICKUPS = ['extra_ball', 'wide', 'shield', 'narrow', 'bolt'] as const;
const OLDER = 7;
const SPELLED_OUT = 15;

export function decodeBatch(frame: Uint8Array): Batch {
  const input = new Reader(frame);
  const head = input.unsigned();
  const batch: Batch = { tick: Math.floor(head / 4), updates: [] };
  if (head & 2) batch.skipped = true;
  if (head & 1) {
    const section = new Reader(input.section());
    batch.snapshot = readSnapshot(section);
    if (!section.done) batch.extras = readExtras(section);
    batch.grid = readGrid(new Reader(input.section()));
  }
  while (!input.done) {
    const tag = input.byte();
    const age = (tag & 7) === OLDER ? input.signed() : tag & 7;
    batch.updates.push(readUpdate(tag >> 3, batch.tick - age, input));
  }
  return batch;
}

function readUpdate(kind: number, tick: number, input: Reader): Update {
  const seat = kind % 4;
  if (kind < 4) return { type: 'paddle', tick, seat, position: input.signed(), velocity: input.signed() };
  if (kind < 8) return { type: 'ack', tick, seat, seq: input.unsigned() };
  if (kind < 12) return { type: 'bounce', tick, seat, id: input.unsigned(), surface: SURFACES[input.byte()] };
  switch (kind) {
    case 12:
      return { type: 'ball', tick, id: input.unsigned(), ...readCourse(input) };
    case 13:
      return { type: 'hit', tick, id: input.unsigned(), cell: input.unsigned(), life: input.byte() };
    case 14:
      return { type: 'owner', tick, id: input.unsigned(), owner: input.optional() };
    case 15:
      return {
        type: 'score',
        tick,
        seat: input.optional(),
        points: input.signed(),
        total: input.signed(),
        cause: CAUSES[input.byte()],
        event: null,
        cell: input.optional(),
      };
    case 16:
      return { type: 'cell', tick, cell: input.unsigned(), life: input.byte(), kind: input.byte() };
    case 17:
      return { type: 'meters', tick, meters: readMeters(input) };
    case 18:
      return { type: 'target', tick, index: input.byte(), ...readProgress(input) };
    case 19:
      return {
        type: 'spawn',
        tick,
        id: input.unsigned(),
        owner: input.optional(),
        traits: readTraits(input),
      };
    case 20:
      return { type: 'traits', tick, id: input.unsigned(), traits: readTraits(input) };
    case 21:
      return { type: 'remove', tick, id: input.unsigned() };
    case 31:
      return { ...input.json(), tick };
    default:
      throw new RangeError('an update is of no known kind');
  }
}

function readSnapshot(input: Reader): Snapshot {
  const balls = readList(input, () => ({
    id: input.unsigned(),
    course: readCourse(input),
    owner: input.optional(),
    traits: readTraits(input),
  }));
  const seated = input.flags().slice(0, 4);
  const players = seated.map((present) => (present ? readPlayer(input) : null));
  return { balls, players, meters: readMeters(input), targets: readList(input, readProgress) };
}

function readExtras(input: Reader): Extras {
  const pickups = readList(input, () => ({
    id: input.unsigned(),
    kind: PICKUPS[input.byte()] ?? 'unknown',
    seat: input.byte(),
    course: readCourse(input),
  }));
  const serves = readList(input, () => ({
    id: input.unsigned(),
    at: input.unsigned(),
    vx: input.signed(),
    vy: input.signed(),
  }));
  const swings = Array.from({ length: 4 }, () => input.optional());
  const [sudden_death] = input.flags();
  return { pickups, serves, swings, sudden_death, ...(!input.done && { builds: input.json() }) };
}

function readList<T>(input: Reader, readItem: (input: Reader) => T) {
  const items = [];
  for (let left = input.unsigned(); left > 0; left--) items.push(readItem(input));
  return items;
}

function readPlayer(input: Reader): Player {
  const score = input.signed();
  const paddle = { position: input.signed(), velocity: input.signed() };
  const [length, lives, [shield, out]] = [input.signed(), input.optional(), input.flags()];
  return { score, paddle, standing: { length, lives, shield, out } };
}

function readCourse(input: Reader): Course {
  return { x: input.signed(), y: input.signed(), vx: input.signed(), vy: input.signed() };
}

function readTraits(input: Reader): BallTraits {
  const [radius, mass, [permanent, fast, phasing]] = [input.signed(), input.unsigned(), input.flags()];
  return { radius, mass, permanent, fast, phasing_until: phasing ? input.unsigned() : null };
}

function readMeters(input: Reader): Meters {
  const [elapsed, level, [finale, peak], given] = [
    input.unsigned(),
    input.byte(),
    input.flags(),
    input.flags(),
  ];
  const [time_left, game_clock, lives, morale, backlog, backlog_threshold, backlog_cap] = given
    .slice(0, 7)
    .map((present) => (present ? input.unsigned() : null));
  const gauges = { time_left, game_clock, lives, morale, backlog, backlog_threshold, backlog_cap };
  return { elapsed, level, finale, peak, ...gauges };
}

function readProgress(input: Reader): Progress {
  return { count: input.signed(), goal: input.signed(), done: input.flags()[0] };
}

function readGrid(input: Reader): Grid {
  const cells = input.unsigned();
  if (cells > 0xffff) throw new RangeError('the grid is too large');
  const grid = { life: Array(cells).fill(0), kind: Array(cells).fill(0) };
  for (let cell = 0; !input.done;) {
    const byte = input.byte();
    const life = byte & 15;
    cell += byte >> 4;
    if (!life) continue;
    if (cell >= cells) throw new RangeError('a brick lies outside the grid');
    grid.life[cell] = life === SPELLED_OUT ? input.byte() : life;
    grid.kind[cell++] = life === SPELLED_OUT ? input.byte() : 0;
  }
  return grid;
}

/** Reads numbers of variable length: seven bits a byte, lowest first, signed ones in zigzag. */
export class Reader {
  #bytes;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get done() {
    return this.#at >= this.#bytes.length;
  }

  /** What has not been read. */
  get rest() {
    return this.#bytes.subarray(this.#at);
  }

  byte() {
    if (this.done) throw new RangeError('the data ends too soon');
    return this.#bytes[this.#at++];
  }

  /** Multiplies, because a shift would cut the number to 32 bits. */
  unsigned() {
    for (let number = 0, place = 1; place < 2 ** 42; place *= 128) {
      const byte = this.byte();
      number += (byte & 127) * place;
      if (byte < 128) return number;
    }
    throw new RangeError('a number is out of range');
  }

  signed() {
    const zigzag = this.unsigned();
    return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
  }

  optional() {
    const number = this.unsigned();
    return number ? number - 1 : null;
  }

  /** Eight flags, the lowest bit first. */
  flags() {
    const bits = this.byte();
    return [1, 2, 4, 8, 16, 32, 64, 128].map((bit) => (bits & bit) > 0);
  }

  bytes(length: number) {
    if (this.#at + length > this.#bytes.length) throw new RangeError('the data ends too soon');
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  /** Bytes that stand behind their length. */
  section() {
    return this.bytes(this.unsigned());
  }

  json() {
    return JSON.parse(new TextDecoder().decode(this.section()));
  }
}
