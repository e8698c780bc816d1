// The router. The URL decides which activity runs, so reloading, going back and sharing a link all work.

/** @import { Activity, RoomRequest } from '../types/client' */

import { messageOf } from './api.js';
import { roomCode } from './format.js';
import { playerName } from './identity.js';
import { RoomController } from './play/room-controller.js';
import { installShortcuts, pollPadButtons } from './play/shortcuts.js';
import { loadItem } from './storage.js';
import { showScreen } from './ui/dom.js';
import { showFailure } from './ui/failure.js';
import { HomeScreen } from './ui/home.js';

/** @type {Activity} */
let activity = {};

/** @param {() => Activity} open */
function begin(open) {
  activity.close?.();
  document.title = 'brickpong';
  activity = open();
}

/**
 * Begins an activity whose code is fetched on first use, unless the player has gone elsewhere by then.
 * @template Exports
 * @param {Promise<Exports>} loading A dynamic import.
 * @param {(exports: Exports) => Activity} open
 */
function beginLazy(loading, open) {
  const placeholder = {};
  begin(() => placeholder);
  showScreen('waiting');
  loading.then(
    (exports) => activity === placeholder && begin(() => open(exports)),
    (error) => activity === placeholder && showFailure({ code: 'unreachable', message: messageOf(error) }),
  );
}

/** @param {RoomRequest} request */
function enter(request) {
  begin(() => new RoomController(request));
}

function route() {
  const query = new URLSearchParams(location.search);
  const [room, watch] = ['room', 'watch'].map((key) => roomCode(query.get(key) ?? ''));
  // An invited person with no stored name or token is asked for a name first.
  if (room && (playerName() || loadItem(`token.${room}`, 'sessionStorage'))) enter({ room });
  else if (watch) enter({ room: watch, spectate: true });
  else if (query.has('play')) enter({ mode: query.get('play') || null });
  else if (![routeToRecords, routeToContests, routeToModes].some((routeTo) => routeTo(query)))
    begin(() => new HomeScreen(enter, room || null));
}

/**
 * False if the URL names none of these screens. Other screens take a `mode` too, so this comes after them.
 * @param {URLSearchParams} query
 */
function routeToModes(query) {
  const [start, draft, mode] = [query.get('edit'), query.get('draft'), query.get('mode')];
  if (start != null || draft)
    beginLazy(import('./editor/screen.js'), (screen) => new screen.EditorScreen(start, draft));
  else if (mode) beginLazy(import('./mode-page/page.js'), (page) => page.openSharedMode(mode, enter));
  else return false;
  return true;
}

/**
 * False if the URL names none of these screens.
 * @param {URLSearchParams} query
 */
function routeToRecords(query) {
  const [replay, seconds, player] = [query.get('replay'), Number(query.get('t')) || 0, query.get('player')];
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key != null) beginLazy(import('./records/key-import.js'), (screen) => screen.openKeyImport(key));
  else if (replay)
    beginLazy(import('./replay/screen.js'), (screen) => new screen.ReplayScreen(replay, seconds));
  else if (player) beginLazy(import('./records/profile.js'), (screen) => screen.openPublicProfile(player));
  else if (query.has('me')) beginLazy(import('./records/profile.js'), (screen) => screen.openOwnProfile());
  else if (query.has('history')) beginLazy(import('./records/history.js'), (screen) => screen.openHistory());
  else return false;
  return true;
}

/**
 * False if the URL names none of these screens.
 * @param {URLSearchParams} query
 */
function routeToContests(query) {
  const code = roomCode(query.get('tournament') ?? '');
  const [mode, day] = [query.get('ranked'), query.get('daily')];
  if (code && query.has('screen'))
    beginLazy(import('./tournament/big-screen.js'), (screen) => new screen.BigScreen(code));
  else if (code && query.has('organise'))
    beginLazy(import('./tournament/organiser.js'), (screen) => screen.openOrganiser(code));
  else if (code) beginLazy(import('./tournament/entrant.js'), (screen) => new screen.EntrantScreen(code));
  else if (query.has('tournament')) beginLazy(import('./tournament/create.js'), (screen) => screen.openCreation());
  else if (mode != null) beginLazy(import('./ranked/screen.js'), (screen) => screen.openRanked(mode));
  else if (query.has('leaderboard'))
    beginLazy(import('./ranked/leaderboard.js'), (screen) => screen.openLeaderboard());
  else if (day != null) beginLazy(import('./daily/screen.js'), (screen) => new screen.DailyScreen(day));
  else return false;
  return true;
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.href !== location.href) history.pushState(null, '', link.href);
  route();
}

function frame() {
  requestAnimationFrame(frame);
  pollPadButtons();
  activity.frame?.(performance.now());
}

addEventListener('click', followLink);
addEventListener('popstate', () => activity.interceptBack?.() || route());
installShortcuts();
route();
requestAnimationFrame(frame);
