// What the screens show of a room, worked out from the server's messages: its people, and its state in sentences.
// It does not touch the DOM.

import type { ClientMessage, RoomState, Spectator, Strength, TallyRow, Welcome } from '../../types/wire';
import { isolated, listed } from '../format.js';
import { distinctNames, marked } from '../names.js';

export type Send = (message: ClientMessage) => void;

/** Someone in a room, seated or not, or a bot. */
export interface Person extends Partial<Pick<Spectator, 'player' | 'away' | 'program'>> {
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
  /** This client is the only player, so it may pause without being the host. */
  alone: boolean;
  /** In the lobby or on the results screen. */
  gathering: boolean;
}

/** What a watcher who gave no name is called. */
const NAMELESS = 'Spectator';

/** @param messages The newest of each. */
export function viewOf({
  welcome,
  room,
  queue,
  tally,
}: {
  welcome: Welcome;
  room: RoomState;
  queue: Spectator[];
  tally: TallyRow[];
}): RoomView {
  const seatedIds = room.seats.map((occupant) => occupant?.id);
  // `room` and `queue` come one after the other, so for a moment both may list someone who has just sat down.
  const unseated = queue.filter(({ id }) => !seatedIds.includes(id));
  const seats = room.seats.map((occupant) => occupant && { ...occupant, label: '' });
  const waiting = unseated.map((entry) => ({ ...entry, label: '' }));
  const rows = tally.map((row) => ({ ...row, label: '' }));

  // Ids follow the order of arrival, so a label is the same on every screen, and stays through a rotation.
  const people: Person[] = [...seats.filter((occupant) => occupant != null), ...waiting];
  people.sort((a, b) => (a.id ?? Number.MAX_VALUE) - (b.id ?? Number.MAX_VALUE));
  const find = (id?: number | null): Person | undefined =>
    id == null ? undefined : people.find((person) => person.id === id);
  const labelled = [...people, ...rows.filter(({ id }) => !find(id))];
  distinctNames(labelled.map((each) => marked(each) || NAMELESS)).forEach((label, index) => {
    labelled[index].label = label;
  });
  for (const row of rows) row.label = find(row.id)?.label ?? row.label;

  const { seat } = welcome;
  const queued = waiting.filter(({ wants_seat }) => wants_seat);
  return {
    welcome,
    room,
    seats,
    people,
    queue: queued,
    watchers: waiting.filter(({ wants_seat }) => !wants_seat),
    tally: rows,
    self: (seat == null ? find(welcome.id) : seats[seat]) ?? null,
    host: find(room.host_id) ?? null,
    hosting: room.host_id != null && room.host_id === welcome.id,
    alone: seat != null && !room.contest && seatedIds.filter((id) => id != null).length < 2 && !queued.length,
    gathering: room.phase === 'lobby' || room.phase === 'results',
  };
}

/** How many others have no seat. */
export function watchingLine({ room, welcome }: RoomView) {
  const others = room.spectators - Number(welcome.seat == null);
  return others > 0 ? `${others} watching` : '';
}

/** Whom or what the next match waits for. */
export function waitingLine({ room, people, self, gathering }: RoomView) {
  if (!gathering) return '';
  const awaited = people.filter(({ id }) => id != null && room.awaited?.includes(id));
  if (awaited.length) {
    const others = awaited.filter((person) => person !== self).map(({ label }) => isolated(label));
    const names = others.length < awaited.length ? ['you', ...others] : others;
    return `Waiting for ${listed(names)}.`;
  }
  if (room.ends_in_ms != null) return '';
  const anyone = room.seats.some((occupant) => occupant && !occupant.bot);
  return anyone ? 'The match starts when everyone is ready.' : 'Waiting for players to join.';
}

/** Where someone with no seat stands. Empty until the queue has come with them in it. */
export function turnLine({ welcome, queue, self }: RoomView) {
  if (welcome.seat != null || !self) return '';
  const place = queue.findIndex((person) => person === self) + 1;
  if (!place) return 'You are watching';
  return place === 1 ? 'You are next in the queue' : `You are number ${place} in the queue`;
}

/** What a person should be told of a change in the room, if anything. */
export function changeNotice(before: RoomView, after: RoomView): string | null {
  const [hadSeat, hasSeat] = [before, after].map(({ welcome }) => welcome.seat != null);
  const wasAwaited = before.self?.id != null && before.room.awaited?.includes(before.self.id);
  if (hasSeat && !hadSeat && after.gathering) return 'Your turn: you have a seat.';
  if (hadSeat && !hasSeat && wasAwaited && !after.gathering) return 'The others have started without you.';
  if (after.hosting && !before.hosting && !before.self?.away) return 'You are the host now.';
  const mode = after.welcome.rules.name;
  return mode === before.welcome.rules.name || after.hosting ? null : `The mode is now ${mode}.`;
}

/** What leaving gives up, as a sentence. Null if it needs no question. Back may be a slip, so it asks about less. */
export function costOfLeaving(
  { welcome, people, self, hosting, gathering }: RoomView,
  spectating: boolean,
  isBack: boolean,
) {
  const isSeated = welcome.seat != null;
  const hasGuests = people.some((person) => person !== self && !person.bot);
  const isMuch = (isSeated && !gathering) || (hosting && (spectating || hasGuests));
  if (!isMuch && (!isBack || spectating)) return null;
  const seat = gathering ? 'your seat' : 'your seat in this match';
  const losses = [isSeated ? seat : !spectating && 'your place', hosting && 'the host’s role'];
  return `You will give up ${listed(losses.filter((loss) => loss !== false))}.`;
}
