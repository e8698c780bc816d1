// What the screens show of a room, worked out from the server's messages. It does not touch the DOM.

/** @import { RoomView, Person } from '../../../types/client' */
/** @import { Spectator, RoomState, TallyRow, Welcome } from '../../../types/wire' */

import { distinctNames } from '../../names.js';

/** What a watcher who gave no name is called. */
const NAMELESS = 'Spectator';

/**
 * @param {{ welcome: Welcome, room: RoomState, queue: Spectator[], tally: TallyRow[] }} messages The newest of each.
 * @returns {RoomView}
 */
export function viewOf({ welcome, room, queue, tally }) {
  const seatedIds = room.seats.map((occupant) => occupant?.id);
  // `room` and `queue` come one after the other, so for a moment both may list someone who has just sat down.
  const unseated = queue.filter(({ id }) => !seatedIds.includes(id));
  const seats = room.seats.map((occupant) => occupant && { ...occupant, label: '' });
  const waiting = unseated.map((entry) => ({ ...entry, label: '' }));
  const rows = tally.map((row) => ({ ...row, label: '' }));

  // Ids follow the order of arrival, so a label is the same on every screen, and stays through a rotation.
  /** @type {Person[]} */
  const people = [...seats.filter((occupant) => occupant != null), ...waiting];
  people.sort((a, b) => (a.id ?? Number.MAX_VALUE) - (b.id ?? Number.MAX_VALUE));
  /** @type {(id?: number | null) => Person | undefined} */
  const find = (id) => (id == null ? undefined : people.find((person) => person.id === id));
  const labelled = [...people, ...rows.filter(({ id }) => !find(id))];
  distinctNames(labelled.map(({ name }) => name || NAMELESS)).forEach((label, index) => {
    labelled[index].label = label;
  });
  for (const row of rows) row.label = find(row.id)?.label ?? row.label;

  const { seat } = welcome;
  return {
    welcome,
    room,
    seats,
    people,
    queue: waiting.filter(({ wants_seat }) => wants_seat),
    watchers: waiting.filter(({ wants_seat }) => !wants_seat),
    tally: rows,
    self: (seat == null ? find(welcome.id) : seats[seat]) ?? null,
    host: (room.host == null ? find(room.host_id) : seats[room.host]) ?? null,
    hosting: room.host_id == null ? seat != null && seat === room.host : room.host_id === welcome.id,
    gathering: room.phase === 'lobby' || room.phase === 'results',
  };
}
