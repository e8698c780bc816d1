// What the server's operator says: a bar above every screen but a match, where it is a line of the feed.

/** @import { Announcement } from '../../types/wire' */

import { loadItem, saveItem } from '../storage.js';
import { byId, make, setText, setVisible, speak } from './dom.js';

/** How long it heads a match's feed. The bar shows it again after the match. */
const FEED_MS = 25_000;

const feedLine = make('li', { className: 'operator', dir: 'auto' });
const bar = byId('operator-notice');
/** The announcement that the bar has, if it has one. @type {string | null} */
let shownId = null;
/** @type {number[]} */
let timers = [];

byId('dismiss-notice').onclick = () => {
  if (shownId) saveItem('dismissed', shownId, 'sessionStorage');
  showNotice('');
};

/**
 * Shows the text until it is dismissed or replaced.
 * @param {string} text Empty hides the bar.
 */
export function showNotice(text) {
  shownId = null;
  for (const timer of timers) clearTimeout(timer);
  feedLine.remove();
  setText(byId('operator-text'), text);
  setVisible(bar, text);
  if (text) speak(text);
}

/**
 * It may be told of one announcement many times, and shows it once.
 * @param {Announcement | null | undefined} announcement Without a text, the last one is withdrawn.
 */
export function showAnnouncement(announcement) {
  if (!announcement?.text) return void (shownId && showNotice(''));
  const { text, seconds_left } = announcement;
  const id = String(announcement.id);
  if (id === shownId || id === loadItem('dismissed', 'sessionStorage')) return;
  showNotice(text);
  shownId = id;
  timers = [
    setTimeout(() => showNotice(''), seconds_left * 1000),
    setTimeout(() => feedLine.remove(), FEED_MS),
  ];
  setText(feedLine, text);
  if (!byId('match').hidden) byId('feed').prepend(feedLine);
}
