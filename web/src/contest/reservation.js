// Keeps a tab's reserved seat through a reload.

import { loadItem, saveItem } from '../storage.js';

/** @typedef {{ room: string, token: string }} Reservation */

/**
 * @param {string} address Of the screen that plays the match.
 * @param {Reservation | null} reservation
 */
export function saveReservation(address, reservation) {
  const text = reservation && `${reservation.room} ${reservation.token}`;
  saveItem(`reservation.${address}`, text, 'sessionStorage');
}

/** @type {(address: string) => Reservation | null} */
export function loadReservation(address) {
  const [room, token] = loadItem(`reservation.${address}`, 'sessionStorage')?.split(' ') ?? [];
  return token ? { room, token } : null;
}
