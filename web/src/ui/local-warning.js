import { make } from './dom.js';

/** No other device can open a link to this page. */
export const isLocalOnly = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** False unless the page was opened at an address that no phone can reach. */
export const localWarning = () =>
  isLocalOnly &&
  make(
    'small',
    '',
    'This address works on this computer only. For phones, serve with ',
    make('code', '', '--lan'),
    ' and open the address that it prints.',
  );
