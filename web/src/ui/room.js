// Everything on the page that follows the room's state: the seats, the invitation, and the buttons for each phase.

/** @import { ClientMessage, RoomState, Strength, Welcome } from '../../types/wire' */
/** @import { Session } from '../net/session.js' */

import { absoluteUrl } from '../api.js';
import { counted } from '../format.js';
import { copyButton } from './clipboard.js';
import { openDialog } from './dialogs.js';
import { byId, fill, make, seatMark, setText, setVisible } from './dom.js';

/** @type {Strength[]} */
const STRENGTHS = ['easy', 'normal', 'hard'];
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

const link = byId('invite-link', HTMLInputElement);
const clocks = document.querySelectorAll('.starts-in');
copyButton(byId('copy-invite'), () => link.value);
link.onfocus = () => link.select();

// The seats and the invitation are the lobby, and later a dialog.
const dialog = byId('room-dialog', HTMLDialogElement);
dialog.addEventListener('close', () => byId('lobby-actions').before(byId('room')));
for (const button of each('open-room')) {
  button.onclick = () => {
    dialog.append(byId('room'));
    openDialog(dialog);
  };
}

/** @param {string} className */
function each(className) {
  return /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(`.${className}`));
}

/** @param {number | null} seconds Until the match starts by itself. */
export function showRoomClock(seconds) {
  for (const clock of clocks) setText(clock, seconds == null ? '' : `Starts in ${seconds} s`);
}

/** @type {(session: Session, welcome: Welcome, room: RoomState) => void} */
export function showRoom(session, { room: code, seat, rules }, room) {
  const { phase, seats, waiting } = room;
  const hosting = seat != null && seat === room.host;
  const ready = seat != null && !!seats[seat]?.ready;
  /** @type {(className: string, visible: boolean, message: ClientMessage) => NodeListOf<HTMLElement>} */
  function offer(className, visible, message) {
    for (const button of each(className)) {
      setVisible(button, visible);
      button.onclick = () => session.send(message);
    }
    return each(className);
  }

  const [toStart, toRematch] = offer('ready', seat != null, { type: ready ? 'unready' : 'ready' });
  setText(toStart, ready ? 'Ready ✓' : 'I’m ready');
  setText(toRematch, ready ? 'Rematch ✓' : 'Rematch');
  toStart.ariaPressed = toRematch.ariaPressed = String(ready);
  offer('start', hosting, { type: 'start' });
  offer('pause', hosting && phase === 'playing', { type: 'pause', paused: true });
  offer('resume', hosting && phase === 'paused' && !waiting, { type: 'pause', paused: false });

  setVisible(byId('countdown'), phase === 'countdown');
  setVisible(byId('paused'), phase === 'paused');
  setText(
    byId('paused-why'),
    waiting ? 'Waiting for the players to come back.' : 'The host has stopped the clock.',
  );
  fill(byId('own-mark'), [seat != null && seatMark(seat)]);
  setText(byId('aim'), rules.description);
  setText(byId('lobby-mode'), rules.name);
  setText(byId('lobby-aim'), rules.description);
  setText(byId('privacy'), room.public ? 'Public room' : 'Private room');
  for (const count of each('watching')) setText(count, room.spectators ? `${room.spectators} watching` : '');
  showInvitation(code);
  fill(
    byId('seats'),
    seats.map((_, each) => seatCard(each, room, seat, hosting && session)),
  );
}

/** @param {string} code */
function showInvitation(code) {
  const invite = absoluteUrl(`?room=${code}`);
  if (link.value === invite) return;
  link.value = invite;
  for (const place of each('code'))
    fill(
      place,
      [...code].map((letter) => make('b', '', letter)),
    );
  for (const image of each('qr')) image.setAttribute('src', `api/qr?text=${encodeURIComponent(invite)}`);
  setText(byId('join-address'), absoluteUrl('./').replace(/^\w+:\/\/|\/$/g, ''));
  byId('big-screen', HTMLAnchorElement).href = `?watch=${code}`;
  setVisible(byId('local-only'), LOOPBACK.test(location.hostname));
}

/**
 * @param {number} seat
 * @param {RoomState} room
 * @param {number | null | undefined} ownSeat
 * @param {Session | false} host The session, if it is the host's.
 */
function seatCard(seat, room, ownSeat, host) {
  const occupant = room.seats[seat];
  /** @type {(verb: string, label: string, message: ClientMessage, slot?: string) => HTMLElement | false} */
  const action = (verb, label, message, slot = 'seat') =>
    host &&
    make('button', { id: `${slot}-${seat}`, ariaLabel: label, onclick: () => host.send(message) }, verb);
  if (!occupant) {
    const add = action('Add bot', `Add bot to seat ${seat + 1}`, { type: 'add_bot', seat });
    return make(
      'li',
      `seat-${seat} empty`,
      seatMark(seat),
      make('span', 'name', 'Free seat'),
      make('div', 'row', add),
    );
  }
  const { name, bot, ready, away, wins } = occupant;
  const notes = [
    seat === ownSeat && 'you',
    seat === room.host && 'host',
    bot && `${bot} bot`,
    wins && counted(wins, 'win'),
  ];
  const strength = bot && STRENGTHS[(STRENGTHS.indexOf(bot) + 1) % STRENGTHS.length];
  const waits = room.phase === 'lobby' || room.phase === 'results';
  const state = away ? 'Away' : !bot && waits && (ready ? 'Ready ✓' : 'Not ready');
  const actions = make(
    'div',
    'row',
    state && make('span', ready ? 'state set' : 'state', state),
    strength &&
      action(
        `Make ${strength}`,
        `Make ${strength}: ${name}`,
        { type: 'add_bot', seat, strength },
        'strength',
      ),
    bot && action('Remove', `Remove ${name}`, { type: 'remove_bot', seat }),
    !bot && seat !== ownSeat && action('Kick', `Kick ${name}`, { type: 'kick', seat }),
  );
  const note = make('small', '', notes.filter(Boolean).join(' · '));
  return make('li', `seat-${seat}`, seatMark(seat), make('bdi', 'name', name), note, actions);
}
