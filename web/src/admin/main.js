// The console's entry: signing in, and the router. The URL's fragment decides which page is shown.

/** @import { Page } from './page.js' */

import '../style/shared.css';
import { h, render } from 'preact';
import { messageOf } from '../api.js';
import { Overlays } from '../ui/dialog.js';
import { allOf, byId, closeDialogs, fill, setText, setVisible } from '../ui/dom.js';
import { onAction } from './action.js';
import { parseAddress } from './address.js';
import { isSignedIn, onSignOut, signIn, signOut } from './client.js';
import { Monitor } from './monitor.js';
import { announcementPage } from './pages/announcement.js';
import { auditPage } from './pages/audit.js';
import { matchesPage } from './pages/matches.js';
import { modesPage } from './pages/modes.js';
import { overviewPage } from './pages/overview.js';
import { playerPage, playersPage } from './pages/players.js';
import { reportsPage } from './pages/reports.js';
import { bansPage, namesPage } from './pages/restrictions.js';
import { roomPage } from './pages/room.js';
import { roomsPage } from './pages/rooms.js';
import { scoresPage } from './pages/scores.js';

/** Any other name is the overview. @type {Record<string, (query: Record<string, string>) => Page>} */
const PAGES = {
  rooms: roomsPage,
  room: roomPage,
  reports: reportsPage,
  players: playersPage,
  player: playerPage,
  bans: bansPage,
  names: namesPage,
  matches: matchesPage,
  scores: scoresPage,
  modes: modesPage,
  announcement: announcementPage,
  audit: auditPage,
};

const tokenField = byId('token', HTMLInputElement);
/** Both are null while nobody is signed in. @type {Monitor | null} */
let monitor = null;
/** @type {Page | null} */
let page = null;

function route() {
  page?.close();
  closeDialogs();
  setVisible(byId('sign-in'), !isSignedIn());
  setVisible(byId('console'), isSignedIn());
  if (isSignedIn()) return showPage((monitor ??= new Monitor()));
  monitor?.close();
  [monitor, page] = [null, null];
  fill(byId('page'), []);
  document.title = 'brickpong console';
  tokenField.focus();
}

/** @param {Monitor} monitor */
function showPage(monitor) {
  const address = parseAddress(location.hash);
  const name = Object.hasOwn(PAGES, address.page) ? address.page : 'overview';
  page = name === 'overview' ? overviewPage(monitor) : PAGES[name](address.query);
  fill(byId('page'), page.children);
  document.title = `${page.title} · brickpong console`;
  for (const link of allOf('#pages a')) {
    // One room or player comes under the list of them.
    link.ariaCurrent = link.matches(`[href='#${name}'], [href='#${name}s']`) ? 'page' : null;
    if (link.ariaCurrent) link.scrollIntoView({ block: 'nearest', inline: 'center' });
  }
  scrollTo(0, 0);
  byId('page').focus({ preventScroll: true });
}

byId('sign-in').onsubmit = async (event) => {
  event.preventDefault();
  setText(byId('sign-in-error'), '');
  try {
    await signIn(tokenField.value);
  } catch (error) {
    setText(byId('sign-in-error'), messageOf(error));
    return tokenField.select();
  }
  tokenField.value = '';
  route();
};
byId('sign-out').onclick = () => signOut();
onSignOut((why) => {
  setText(byId('sign-in-error'), why);
  route();
});
onAction(() => {
  monitor?.refresh();
  page?.refresh();
});
addEventListener('keydown', (event) => {
  const search = document.getElementById('search');
  if (event.key !== '/' || !search || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  search.focus();
});
addEventListener('hashchange', route);
render(h(Overlays, null), document.body.appendChild(document.createElement('div')));
route();
