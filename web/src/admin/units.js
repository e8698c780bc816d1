// Figures as the console writes them.

import { formatScore } from '../format.js';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB'];

/** @param {number} value */
const threeDigits = (value) => String(Number(value.toPrecision(3)));

/** @param {number} value */
export const formatCount = (value) => formatScore(Math.round(value));

/** @param {number} ms */
export const formatMs = (ms) => `${ms < 10 ? Number(ms.toFixed(1)) : formatCount(ms)} ms`;

/** @param {number} cores */
export const formatLoad = (cores) => `${cores.toFixed(2)} cores`;

/** @param {number} bytesPerSecond */
export function formatTraffic(bytesPerSecond) {
  const rounded = Number(threeDigits(Math.round(bytesPerSecond)));
  const unit = Math.min(Math.floor(Math.log10(rounded || 1) / 3), BYTE_UNITS.length - 1);
  return `${threeDigits(rounded / 1000 ** unit)} ${BYTE_UNITS[unit]}/s`;
}

/** @param {number} ms Since 1970. */
export function formatMoment(ms) {
  return new Date(ms).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
}

/**
 * In its two largest units, but with seconds only under a minute.
 * @param {number} seconds
 */
export function formatSpan(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return `${Math.max(0, Math.floor(seconds))} s`;
  const [days, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60) % 24];
  const parts = [days && `${days} d`, hours && `${hours} h`, !days && minutes % 60 && `${minutes % 60} min`];
  return parts.filter(Boolean).join(' ');
}
