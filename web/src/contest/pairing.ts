// A reserved room's lobby in sentences. It does not touch the DOM.

import type { RoomState } from '../../types/wire';
import { type Sided, areAllies } from '../sides.js';
import { counted, formatTime, isolated, listed } from '../format.js';
import { distinctNames, marked } from '../names.js';

const occupantsOf = (seats: RoomState['seats']) =>
  distinctNames(seats.map((occupant) => occupant && marked(occupant))).flatMap((name, seat) =>
    name == null ? [] : [{ ...seats[seat], name: isolated(name), seat }],
  );

/** Who plays whom, such as "You and Cy against Bo and Di". */
export function pairingLine(seats: RoomState['seats'], ownSeat: number, rules: Sided): string {
  const others = occupantsOf(seats).filter(({ seat }) => seat !== ownSeat);
  const [allies, rivals] = [true, false].map((allied) => {
    const side = others.filter(({ seat }) => areAllies(rules, ownSeat, seat) === allied);
    const people = side.filter(({ bot }) => !bot).map(({ name }) => name);
    return side.length > people.length ? [...people, counted(side.length - people.length, 'bot')] : people;
  });
  return rivals.length ? `${listed(['You', ...allies])} against ${listed(rivals)}` : 'Get ready';
}

/**
 * Whom a lobby waits for, as an onlooker is told. Empty if all are ready.
 * @param ms Until the match starts without them.
 */
export function awaitedLine(seats: RoomState['seats'], ms: number | null) {
  const awaited = occupantsOf(seats).filter(({ ready, bot }) => !ready && !bot);
  const limit = ms == null ? '' : ` · ${formatTime(Math.max(0, Math.ceil(ms / 1000)))}`;
  return awaited.length ? `Waiting for ${listed(awaited.map(({ name }) => name))}${limit}` : '';
}

/**
 * Who has not come yet.
 * @param seconds Until the match starts without them.
 */
export function absenceLine(seats: RoomState['seats'], ownSeat: number, seconds: number | null) {
  const absent = occupantsOf(seats).filter(({ seat, away }) => away && seat !== ownSeat);
  if (!absent.length) return 'The match is about to start.';
  const limit = seconds == null ? '' : ` They have ${seconds} s to come.`;
  return `Waiting for ${listed(absent.map(({ name }) => name))}.${limit}`;
}
