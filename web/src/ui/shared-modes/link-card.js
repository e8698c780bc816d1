import { absoluteUrl } from '../../api.js';
import { localWarning } from '../local-warning.js';
import { copyField } from '../copy-field.js';
import { make } from '../dom.js';
import { modeAddress } from './links.js';

/**
 * A shared mode's link, to scan and to copy.
 * @param {string} id
 */
export function linkCard(id) {
  const link = absoluteUrl(modeAddress(id));
  const src = `api/qr?text=${encodeURIComponent(link)}`;
  return make(
    'div',
    'link-card dark',
    make('img', { className: 'qr', src, alt: 'QR code of the link to this board' }),
    copyField('mode-link', 'Link to this board', link),
    localWarning(),
  );
}
