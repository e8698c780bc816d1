import { absoluteUrl } from '../api.js';
import { make } from '../ui/dom.js';
import { entryAddress } from './addresses.js';

/** @param {string} code */
export const inviteLink = (code) => absoluteUrl(entryAddress(code));

/** @param {string} code */
export const codeLetters = (code) => make('p', 'code', ...[...code].map((letter) => make('b', '', letter)));

/** @param {string} code */
export function inviteQr(code) {
  const src = `api/qr?text=${encodeURIComponent(inviteLink(code))}`;
  return make('img', { className: 'qr', src, alt: 'QR code of the link to enter' });
}
