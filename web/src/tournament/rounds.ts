// A tournament's rounds, arranged for showing, and whom their tables wait for. It does not touch the DOM.

import type { Round, StandingsRow, Table, Tournament } from '../../types/wire';
import { awaitedLine } from '../contest/pairing.js';
import { distinctNames, marked } from '../names.js';
import type { Session } from '../net/session.js';

/** A place in the bracket. Null while it is not known who plays there. */
export type Slot = Table | { bye: string } | null;

export interface Column {
  /** From 1. */
  round: number;
  slots: Slot[];
  /** Each two of its slots lead to one of the next column, in order. */
  branches: boolean;
}

/** A distinct name for each player. Equal names are numbered in an order that does not follow the ranks. */
export function namesOf(rows: StandingsRow[]) {
  const ordered = [...new Map(rows.map((row) => [row.player, marked(row)]))].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  const names = distinctNames(ordered.map(([, name]) => name));
  return new Map(ordered.map(([player], index) => [player, names[index]]));
}

/** The seat that this player had in their last match, whose shape they were known by. */
export function lastSeatOf({ rounds }: Pick<Tournament, 'rounds'>, player: string) {
  const results = rounds.flatMap(({ matches }) => matches).flatMap((table) => table.results);
  return results.filter((result) => result.player === player && result.seat != null).at(-1)?.seat;
}

/** A knockout's bracket, from the first round to the final. */
export function bracketOf({
  rounds,
  planned_rounds,
}: Pick<Tournament, 'rounds' | 'planned_rounds'>): Column[] {
  const columns: Slot[][] = [];
  for (const round of rounds) columns.push(slotsOf(round, columns.at(-1) ?? []));
  for (let left = (planned_rounds ?? 0) - rounds.length; columns.length && left > 0; left--) {
    const half = Math.ceil(columns[columns.length - 1].length / 2);
    columns.push(Array(left === 1 ? 1 : half).fill(null));
  }
  return columns.map((slots, index) => ({
    round: index + 1,
    slots,
    branches: leadsTo(slots, columns[index + 1]),
  }));
}

/** Byes alternate with tables, as the server draws them. One that a withdrawal left stays beside those who led to it. */
function slotsOf({ matches, byes }: Round, before: Slot[]): Slot[] {
  const origin = (slot: Slot) => before.findIndex((feeder) => playersIn(feeder).includes(playersIn(slot)[0]));
  const slots = Array.from({ length: Math.max(matches.length, byes.length) }, (_, index) => [
    ...byes.slice(index, index + 1).map((bye) => ({ bye })),
    ...matches.slice(index, index + 1),
  ]).flat();
  return byes.length ? slots.sort((a, b) => origin(a) - origin(b)) : slots;
}

const playersIn = (slot: Slot) => (!slot ? [] : 'bye' in slot ? [slot.bye] : slot.players);

function leadsTo(slots: Slot[], next: Slot[] | undefined): boolean {
  if (slots.length !== 2 * (next?.length ?? 0)) return false;
  // From a larger table, the runner-up crosses to the other half.
  if (slots.length > 2 && slots.some((slot) => playersIn(slot).length > 2)) return false;
  return !!next?.every((slot, index) => {
    const feeders = slots.slice(2 * index, 2 * index + 2).flatMap(playersIn);
    return playersIn(slot).every((player) => feeders.includes(player));
  });
}

/** The table to watch after the one in `room`: the next that is being played, or else the first. */
export function nextLiveTable(
  { rounds }: Pick<Tournament, 'rounds'>,
  room?: string | null,
): Table | undefined {
  const live = rounds.at(-1)?.matches.filter((table) => table.room) ?? [];
  return live[live.findIndex((table) => table.room === room) + 1] ?? live[0];
}

/** Each takes a socket. Most tables start at once, and make way for the next. */
const MOST_WATCHED = 16;
/** A room may not be open yet when its table is first shown, and a wrong code counts against the address. */
const OPENING_MS = 2000;

/** Whom this room's lobby waits for. Empty in any other phase. */
export function lobbyLine(session: Session | null | undefined, now: number): string {
  if (session?.status !== 'joined' || session.room?.phase !== 'lobby') return '';
  return awaitedLine(session.room.seats, session.phaseEndsAt && session.phaseEndsAt - now);
}

/** Watches each table's room until its match starts. Give it each state of the tournament, and call `update` often. */
export class Lobbies {
  #watch;
  /** By room. */
  #rooms: Map<string, { opensAt: number; session?: Session; hasStarted?: boolean }> = new Map();

  constructor(watch: (room: string) => Session) {
    this.#watch = watch;
  }

  follow({ rounds }: Pick<Tournament, 'rounds'>, now: number) {
    const open = rounds.at(-1)?.matches.flatMap(({ room }) => room ?? []) ?? [];
    for (const [room, { session }] of this.#rooms) if (!open.includes(room)) session?.leave();
    this.#rooms = new Map(open.map((room) => [room, this.#rooms.get(room) ?? { opensAt: now + OPENING_MS }]));
  }

  update(now: number) {
    let watched = 0;
    for (const [room, lobby] of this.#rooms) {
      if (lobby.hasStarted || now < lobby.opensAt || watched === MOST_WATCHED) continue;
      const session = (lobby.session ??= this.#watch(room));
      if (session.failure || (session.room && session.room.phase !== 'lobby')) {
        session.leave();
        this.#rooms.set(room, { opensAt: lobby.opensAt, hasStarted: true });
      } else watched++;
    }
  }

  line(room: string, now: number): string {
    return lobbyLine(this.#rooms.get(room)?.session, now);
  }

  close() {
    this.follow({ rounds: [] }, 0);
  }
}
