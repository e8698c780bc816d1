// The room's state in sentences. It does not touch the DOM.

/** @import { RoomView } from '../../../types/client' */
/** @import { Rotation } from '../../../types/wire' */

import { isolated, listed } from '../../format.js';

/** @type {Record<Rotation, string | false>} */
const ROTATION_NAMES = { none: false, winner_stays: 'winner stays', everyone: 'everyone in turn' };

/**
 * The room's settings, for the line above the mode's name.
 * @param {RoomView} view
 */
export function settingsLine({ room }) {
  const parts = [
    room.public ? 'Public room' : 'Private room',
    room.locked && 'locked',
    room.rotation && ROTATION_NAMES[room.rotation],
  ];
  return parts.filter(Boolean).join(' · ');
}

/**
 * How many others have no seat.
 * @param {RoomView} view
 */
export function watchingLine({ room, welcome }) {
  const others = room.spectators - Number(welcome.seat == null);
  return others > 0 ? `${others} watching` : '';
}

/**
 * Whom or what the next match waits for.
 * @param {RoomView} view
 */
export function waitingLine({ room, people, self, gathering }) {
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

/**
 * Where someone with no seat stands.
 * @param {RoomView} view
 */
export function turnLine({ welcome, queue, self }) {
  if (welcome.seat != null) return '';
  const place = queue.findIndex((person) => person === self) + 1;
  if (!place) return 'You are watching';
  return place === 1 ? 'You are next in the queue' : `You are number ${place} in the queue`;
}

/**
 * What a person should be told of a change in the room, if anything.
 * @type {(before: RoomView, after: RoomView) => string | null}
 */
export function changeNotice(before, after) {
  const [hadSeat, hasSeat] = [before, after].map(({ welcome }) => welcome.seat != null);
  const wasAwaited = before.self?.id != null && before.room.awaited?.includes(before.self.id);
  if (hasSeat && !hadSeat && after.gathering) return 'Your turn: you have a seat.';
  if (hadSeat && !hasSeat && wasAwaited && !after.gathering) return 'The others have started without you.';
  if (after.hosting && !before.hosting && !before.self?.away) return 'You are the host now.';
  const mode = after.welcome.rules.name;
  return mode === before.welcome.rules.name || after.hosting ? null : `The mode is now ${mode}.`;
}
