// Formats numbers, times and names for display.

/** @import { PickupKind, PowerUp } from '../types/wire' */

/** @type {Partial<Record<PowerUp | PickupKind, string>>} */
const POWER_UP_NAMES = {
  extra_ball: 'Extra ball',
  heavy: 'Heavy ball',
  fast: 'Fast ball',
  phasing: 'Phasing ball',
  wide: 'Wide paddle',
  shield: 'Shield',
  narrow: 'Narrow paddle',
};

/** More lives than this are a number, not a row of hearts. */
const MOST_HEARTS = 5;
/** The second character keeps it from being drawn as an emoji. */
const HEART = '♥\ufe0e';

/** @param {PowerUp | PickupKind} kind */
export function powerUpName(kind) {
  return POWER_UP_NAMES[kind] ?? 'Power-up';
}

/** @param {number} lives */
export function hearts(lives) {
  return lives > MOST_HEARTS || !lives ? `${HEART} ${lives}` : HEART.repeat(lives);
}

/** @param {number} points */
export function formatScore(points) {
  return String(points)
    .replace(/\B(?=(\d{3})+$)/g, ',')
    .replace('-', '−');
}

/** @param {number} points */
export function signed(points) {
  return (points > 0 ? '+' : '') + formatScore(points);
}

/**
 * Seconds as minutes and seconds, or minutes as hours and minutes.
 * @param {number} count
 */
export function formatTime(count) {
  return `${Math.floor(count / 60)}:${String(Math.floor(count % 60)).padStart(2, '0')}`;
}

/** @type {(count: number, one: string, many?: string) => string} */
export function counted(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** @param {number} place */
export function ordinal(place) {
  const isTeen = Math.floor(place / 10) % 10 === 1;
  return `${place}${(!isTeen && ['', 'st', 'nd', 'rd'][place % 10]) || 'th'}`;
}

/**
 * Keeps a right-to-left name from reordering the sentence around it.
 * @param {string} name
 */
export function isolated(name) {
  return `\u2068${name}\u2069`;
}

/**
 * As in "Ada, Bo and Cy".
 * @param {string[]} names
 */
export function listed(names) {
  return new Intl.ListFormat('en-GB').format(names);
}

/** @param {number} ms */
export function ago(ms) {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? counted(Math.floor(minutes / 60), 'hour') : counted(Math.floor(minutes / 1440), 'day')} ago`;
}

/**
 * The code in what someone typed or pasted, which may be a whole invite link.
 * @param {string} typed
 */
export function roomCode(typed) {
  return (/[?&](?:room|watch|tournament)=([a-z]+)/i.exec(typed)?.[1] ?? typed).replace(/[\s-]/g, '').toUpperCase();
}
