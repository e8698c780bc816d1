/** @import { Profile } from '../../types/wire' */
/** @import { MatchSource } from './match-list.js' */

import { isNotFound, requestJson } from '../api.js';
import { playerKey, playerName, storedKey } from '../identity.js';
import { fill, make } from '../ui/dom.js';
import { linkButton, load, panel } from '../ui/page.js';
import { reportButton } from '../ui/report-button.js';
import { accountPanel } from './account.js';
import { formChart } from './form-chart.js';
import { matchList } from './match-list.js';
import { DRAFT_ID } from '../mode-titles.js';
import { chosenMode, modeFilter } from './mode-filter.js';
import { profileOf } from './own-profile.js';
import { showPage } from './page.js';
import { ratingCharts } from './rating-chart.js';
import { overallTotals, totalsByMode } from './totals.js';

const GUEST_NOTE =
  'This browser does not let the page store anything, so you play as a guest and no match is kept under your name. ' +
  'Allow site data for this page to start a record.';
const PRIVATE_NOTE = 'Ranked, tournament and daily matches are private, though a rating is public.';
const FIRST_MATCH_NOTE = 'Your matches will be here, with their replays, once you have finished one.';

/** Shows the player's own profile and matches, private ones too, and what they can do with their key. */
export function openOwnProfile() {
  const key = playerKey();
  const body = make('div', 'column');
  if (key) {
    load(body, async () => {
      /** @type {Profile} */
      const profile = await requestJson('me', { key });
      const publicLink = linkButton('Public profile', `?player=${profile.player}`);
      const heading = header(profile.name ?? (playerName() || 'You'), hasPlayed(profile) && publicLink);
      const empty = 'None of these matches is kept any more.';
      const content = hasPlayed(profile)
        ? records(profile, { path: 'me/matches', key, empty })
        : playPrompt(FIRST_MATCH_NOTE);
      return [heading, content, accountPanel(key)];
    });
  } else {
    fill(body, [header('You are a guest'), playPrompt(GUEST_NOTE)]);
  }
  return showPage('me', 'My matches', body);
}

/**
 * Shows what anyone may see of a player.
 * @param {string} player The public id.
 */
export function openPublicProfile(player) {
  const path = `players/${encodeURIComponent(player)}`;
  const body = make('div', 'column');
  load(body, async () => {
    const [profile, own] = await Promise.all([
      requestJson(path).catch((error) => (isNotFound(error) ? null : Promise.reject(error))),
      profileOf(storedKey()),
    ]);
    const isOwn = own?.player === player;
    if (!profile) return isOwn ? [header('No profile yet'), playPrompt(FIRST_MATCH_NOTE)] : unknownPlayer();
    const subjects = () => [{ label: profile.name, target: { player } }];
    const none = `${isOwn ? 'You have' : 'This player has'} finished no public match. ${PRIVATE_NOTE}`;
    return [
      header(profile.name ?? 'A player', !isOwn && !!profile.name && reportButton('Report this name', subjects)),
      isOwn && make('p', 'none', 'This is what others see of you. Your private matches are left out.'),
      hasPlayed(profile)
        ? records(profile, { path: `${path}/matches`, empty: 'No public match is kept.' })
        : make('div', 'columns', ratingCharts(player), make('p', 'lead wide', none)),
    ];
  });
  return showPage('profile', 'Profile', body);
}

/** The server cannot tell a player who was forgotten from one who never was. */
const unknownPlayer = () => [
  header('No such player'),
  make(
    'p',
    'lead',
    'This player has asked to be forgotten, or has not finished a match yet, or the link is incomplete.',
  ),
  make('div', '', linkButton('See recent matches', '?history')),
];

/**
 * Totals outlive matches, and a match that they left is in no total.
 * @param {Profile} profile
 */
const hasPlayed = ({ totals, recent }) => totals.length + recent.length > 0;

/** @type {(title: string, action?: HTMLElement | false) => HTMLElement} */
const header = (title, action) => make('header', '', make('h1', '', make('bdi', '', title)), action);

/** @param {string} text */
const playPrompt = (text) =>
  make('div', 'prompt', make('p', 'lead', text), linkButton('Play a match', '?play', 'primary'));

/** @type {(profile: Profile, source: Omit<MatchSource, 'mode'>) => HTMLElement} */
function records({ player, totals, recent }, source) {
  const matches = make('div', '');
  /** @param {string} mode */
  const showMatches = (mode) => fill(matches, [matchList({ ...source, player, mode })]);
  showMatches(chosenMode());
  const modes = totals.map(({ mode }) => mode).filter((mode) => mode !== DRAFT_ID);
  const contested = recent.filter(({ alone }) => !alone);
  const figures = make(
    'div',
    'column',
    overallTotals(totals),
    ratingCharts(player),
    contested.length > 0 && panel('Recent form', formChart(contested)),
    totals.length > 0 && panel('By mode', totalsByMode(totals)),
  );
  const list = panel(
    'Matches',
    (modes.length > 1 || !!chosenMode()) && modeFilter(['', ...modes], showMatches),
    matches,
  );
  return make('div', 'columns', figures, make('div', 'wide', list));
}
