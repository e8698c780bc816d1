// The organiser's links: for entrants, for the big screen, and for another device of their own.

/** @import { Tournament } from '../../types/wire' */

import { absoluteUrl } from '../api.js';
import { copyField } from '../ui/copy-field.js';
import { make } from '../ui/dom.js';
import { localWarning } from '../ui/local-warning.js';
import { entryAddress, organiserAddress, screenAddress } from './addresses.js';
import { codeLetters, inviteLink, inviteQr } from './invitation.js';

/** @param {string} code */
export function invitationCard(code) {
  const how = make('small', '', 'Entrants scan this, or type the code on the front page.');
  return make(
    'div',
    { id: 'entry-card', className: 'card dark' },
    make('div', 'row wrap', make('div', 'grow', codeLetters(code), how), inviteQr(code)),
    copyField('entry-link', 'Link to enter', inviteLink(code)),
    localWarning(),
  );
}

/**
 * Each link opens a new tab, so the organiser's page stays.
 * @param {Tournament} tournament
 */
export function otherScreens({ code, phase }) {
  /** @type {(id: string, label: string, href: string) => HTMLElement} */
  const link = (id, label, href) => make('a', { id, className: 'button', href, target: '_blank' }, label);
  const isOver = phase === 'finished';
  const screen = link('open-screen', 'Open the big screen', screenAddress(code));
  const note = isOver
    ? 'The big screen shows the podium and the standings.'
    : 'The big screen is optional. It shows the code, the standings and a live match. If you play too, keep that tab in front, or use your phone.';
  return make(
    'div',
    'controls',
    make('div', 'row wrap', screen, !isOver && link('play-too', 'Play too', entryAddress(code))),
    make('p', 'none', note),
  );
}

/**
 * The key is in the link's fragment, which no browser sends to a server.
 * @type {(code: string, hostKey: string) => HTMLElement}
 */
export function organiserLink(code, hostKey) {
  return make(
    'details',
    '',
    make('summary', '', make('b', '', 'Organise from another device')),
    make('p', 'none', 'Keep this link to yourself. Whoever has it can remove entrants and change results.'),
    copyField('organiser-link', 'Organiser’s link', absoluteUrl(`${organiserAddress(code)}#host=${hostKey}`)),
  );
}
