/** @import { Failure } from '../net/connection.js' */

import { request } from '../api.js';
import { byId, fill, make, setText, showScreen } from './dom.js';

/** @typedef {Failure['code'] | 'no_tournament' | 'no_play'} Cause */
/** @typedef {'again' | 'back' | 'watch' | 'play'} Step */

/** A title, and the next steps, the best first. @type {Partial<Record<Cause, [string, ...Step[]]>>} */
const ADVICE = {
  room_not_found: ['No such room', 'play'],
  room_full: ['That room is full', 'watch', 'play'],
  spectators_full: ['No place left to watch from', 'again', 'play'],
  bad_token: ['Your seat was given up', 'again', 'play'],
  kicked: ['You were sent out', 'play'],
  banned: ['You are banned'],
  room_locked: ['That room is locked', 'again', 'play'],
  replaced: ['Playing in another tab', 'back'],
  room_closed: ['The room has closed', 'play'],
  room_crashed: ['The room broke down', 'play'],
  not_found: ['No replay to show', 'again', 'play'],
  no_play: ['Nothing to watch'],
  no_tournament: ['No such tournament'],
  unsupported_protocol: ['This page is out of date'],
  unreachable: ['No connection', 'again'],
  never_opened: ['No connection', 'again'],
};
const PROXY_ADVICE =
  'The server answers, but its WebSocket does not open. The likely cause is a proxy or firewall that does not ' +
  'pass WebSockets on. Try another network, or tell whoever runs the server.';

/**
 * Shows the failure screen, with the cause and links to what can be done next.
 * @param {{ code: Cause, message: string}} failure
 * @param {string | null} [room]
 * @param {boolean} [watching]
 */
export function showFailure({ code, message }, room, watching) {
  const [title, ...steps] = ADVICE[code] ?? ['That did not work', 'again'];
  const same = room ? `?${watching ? 'watch' : 'room'}=${room}` : location.search || '?play';
  const links = {
    again: ['Try again', same],
    back: ['Play here instead', same],
    watch: ['Watch it', `?watch=${room}`],
    play: ['Play a quick match', '?play'],
  };
  const buttons = [...steps.map((step) => links[step]), ['Front page', './']].map(([label, href], index) =>
    make('a', { className: index ? 'button' : 'button primary', href }, label),
  );
  buttons[0].dataset.first = '';
  // Any other link is followed within this page, and this one must fetch a new one.
  if (code === 'unsupported_protocol') buttons[0].target = '_self';
  setText(byId('failure-title'), title);
  setText(byId('failure-why'), message);
  fill(byId('next-steps'), buttons);
  showScreen('failure');
  if (code === 'never_opened') blameProxy(buttons[0]);
}

/**
 * A script cannot see why an upgrade failed. If plain HTTP gets through, something on the way is the cause.
 * @param {Element} shown A part of the failure screen as it is now, to tell if another has replaced it.
 */
async function blameProxy(shown) {
  const answers = await request('modes').catch(() => null);
  if (!answers || !shown.isConnected) return;
  setText(byId('failure-title'), 'The game is blocked');
  setText(byId('failure-why'), PROXY_ADVICE);
}
