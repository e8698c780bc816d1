// Formats numbers, times and names for display.

import type { PickupKind, PowerUp } from '../types/wire';

const POWER_UP_NAMES: Partial<Record<PowerUp | PickupKind, string>> = {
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

export function powerUpName(kind: PowerUp | PickupKind) {
  return POWER_UP_NAMES[kind] ?? 'Power-up';
}

/** The heart follows the number, and so stands between it and a score beside it. */
export function hearts(lives: number) {
  return lives > MOST_HEARTS || !lives ? `${lives} ${HEART}` : HEART.repeat(lives);
}

export function formatScore(points: number) {
  return String(points)
    .replace(/\B(?=(\d{3})+$)/g, ',')
    .replace('-', '−');
}

export function signed(points: number) {
  return (points > 0 ? '+' : '') + formatScore(points);
}

/** Seconds as minutes and seconds, or minutes as hours and minutes. */
export function formatTime(count: number) {
  return `${Math.floor(count / 60)}:${String(Math.floor(count % 60)).padStart(2, '0')}`;
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function ordinal(place: number) {
  const isTeen = Math.floor(place / 10) % 10 === 1;
  return `${place}${(!isTeen && ['', 'st', 'nd', 'rd'][place % 10]) || 'th'}`;
}

/** Keeps a right-to-left name from reordering the sentence around it. */
export function isolated(name: string) {
  return `\u2068${name}\u2069`;
}

/** As in "Ada, Bo and Cy". */
export function listed(names: string[], word: 'and' | 'or' = 'and') {
  return new Intl.ListFormat('en-GB', { type: word === 'or' ? 'disjunction' : 'conjunction' }).format(names);
}

/** Those of the parts that there are, as in "duel · 2:05". */
export const dotted = (...parts: unknown[]) => parts.filter(Boolean).join(' · ');

export function ago(ms: number) {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? counted(Math.floor(minutes / 60), 'hour') : counted(Math.floor(minutes / 1440), 'day')} ago`;
}

/** The code in what someone typed or pasted, which may be a whole invite link. */
export function roomCode(typed: string) {
  return (/[?&](?:room|watch|tournament)=([a-z]+)/i.exec(typed)?.[1] ?? typed)
    .replace(/[\s-]/g, '')
    .toUpperCase();
}
