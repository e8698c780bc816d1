// The room's code, link and QR code, wherever the page shows them.

import { absoluteUrl } from '../../api.js';
import { copyButton } from '../clipboard.js';
import { allOf, byId, fill, make, setText, setVisible } from '../dom.js';
import { isLocalOnly } from '../local-warning.js';

/** The front page's address, as someone would type it. */
export const typedAddress = absoluteUrl('./').replace(/^\w+:\/\/|\/$/g, '');

const link = byId('invite-link', HTMLInputElement);
copyButton(byId('copy-invite'), () => link.value);
link.onfocus = () => link.select();

/** @param {string} code */
export function showInvitation(code) {
  const invite = absoluteUrl(`?room=${code}`);
  if (link.value === invite) return;
  link.value = invite;
  const letters = () => [...code].map((letter) => make('b', '', letter));
  for (const place of allOf('.code')) fill(place, letters());
  for (const image of allOf('.invite-qr'))
    image.setAttribute('src', `api/qr?text=${encodeURIComponent(invite)}`);
  setText(byId('join-address'), typedAddress);
  byId('big-screen', HTMLAnchorElement).href = `?watch=${code}`;
  for (const button of allOf('.play-too')) button.setAttribute('href', `?room=${code}`);
  for (const warning of allOf('.local-only')) setVisible(warning, isLocalOnly);
  setVisible(byId('join-hint'), !isLocalOnly);
}
