// The address says what has the page, so reloading, going back and sharing a link all work.

/** @import { Activity } from '../types/client' */

import { recall } from './memory.js';
import { Visit } from './play/visit.js';
import { Viewer } from './replay/viewer.js';
import { History } from './ui/history.js';
import { Home, playerName } from './ui/home.js';
import { installShortcuts, pollPadButtons } from './ui/shortcuts.js';
import { roomCode } from './ui/words.js';

/** @type {Activity} */
let activity = {};

/** @param {() => Activity} open */
function begin(open) {
  activity.close?.();
  document.title = 'brickpong';
  activity = open();
}

/** @param {{ room?: string, mode?: string | null, spectate?: boolean }} request */
function enter(request) {
  begin(() => new Visit({ ...request, name: playerName() }));
}

function followAddress() {
  const query = new URLSearchParams(location.search);
  const [room, watch] = ['room', 'watch'].map((key) => roomCode(query.get(key) ?? ''));
  const replay = query.get('replay');
  // Someone who is invited and has never been here gives a name first.
  if (room && (playerName() || recall(`token.${room}`, 'sessionStorage'))) enter({ room });
  else if (watch) enter({ room: watch, spectate: true });
  else if (replay) begin(() => new Viewer(replay, Number(query.get('t')) || 0));
  else if (query.has('play')) enter({ mode: query.get('play') || null });
  else if (query.has('history')) begin(() => new History());
  else begin(() => new Home(enter, room || null));
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.href !== location.href) history.pushState(null, '', link.href);
  followAddress();
}

function frame() {
  requestAnimationFrame(frame);
  pollPadButtons();
  activity.frame?.(performance.now());
}

addEventListener('click', followLink);
addEventListener('popstate', followAddress);
installShortcuts();
followAddress();
requestAnimationFrame(frame);
