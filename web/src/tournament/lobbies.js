// Finds out whom a round's tables still wait for. Only their rooms know that. It does not touch the DOM.

/** @import { Tournament } from '../../types/wire' */
/** @import { Session } from '../net/session.js' */

import { awaitedLine } from '../contest/pairing.js';

/** Each takes a socket. Most tables start at once, and make way for the next. */
const MOST_WATCHED = 16;
/** A room may not be open yet when its table is first shown, and a wrong code counts against the address. */
const OPENING_MS = 2000;

/**
 * Whom this room's lobby waits for. Empty in any other phase.
 * @type {(session: Session | null | undefined, now: number) => string}
 */
export function lobbyLine(session, now) {
  if (session?.status !== 'joined' || session.room?.phase !== 'lobby') return '';
  return awaitedLine(session.room.seats, session.phaseEndsAt && session.phaseEndsAt - now);
}

/** Watches each table's room until its match starts. Give it each state of the tournament, and call `update` often. */
export class Lobbies {
  #watch;
  /** By room. @type {Map<string, { opensAt: number, session?: Session, hasStarted?: boolean }>} */
  #rooms = new Map();

  /** @param {(room: string) => Session} watch */
  constructor(watch) {
    this.#watch = watch;
  }

  /** @type {(tournament: Pick<Tournament, 'rounds'>, now: number) => void} */
  follow({ rounds }, now) {
    const open = rounds.at(-1)?.matches.flatMap(({ room }) => room ?? []) ?? [];
    for (const [room, { session }] of this.#rooms) if (!open.includes(room)) session?.leave();
    this.#rooms = new Map(open.map((room) => [room, this.#rooms.get(room) ?? { opensAt: now + OPENING_MS }]));
  }

  /** @param {number} now */
  update(now) {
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

  /** @type {(room: string, now: number) => string} */
  line(room, now) {
    return lobbyLine(this.#rooms.get(room)?.session, now);
  }

  close() {
    this.follow({ rounds: [] }, 0);
  }
}
