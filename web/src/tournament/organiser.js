/** @import { Activity } from '../../types/client' */
/** @import { Tournament } from '../../types/wire' */
/** @import { Drawing } from './table-card.js' */

import { fill, make, setText } from '../ui/dom.js';
import { addPage, linkButton, panel } from '../ui/page.js';
import { entryAddress, organiserAddress } from './addresses.js';
import { Commands } from './commands.js';
import { mainControls, removeControl, tableControls } from './controls.js';
import { TournamentFeed } from './feed.js';
import { Heading } from './heading.js';
import { hostKeyOf, keepHostKey } from './host-keys.js';
import { spectate } from './live-table.js';
import { Lobbies } from './lobbies.js';
import { smallPrint } from './overview.js';
import { RoundList } from './round-list.js';
import { namesOf } from './rounds.js';
import { invitationCard, organiserLink, otherScreens } from './sharing.js';
import { standings, standingsTitle } from './standings.js';
import { showAwaited } from './table-card.js';
import { WatchCard } from './watch-card.js';

const PAGE = { id: 'organiser', title: 'Organise a tournament' };
const NO_KEY =
  'Only the browser that created this tournament can organise it. That one has a link for this device, under “Organise from another device”.';

/**
 * Shows the organiser's page, if this browser has the host key or the address brings it.
 * @type {(code: string) => Activity}
 */
export function openOrganiser(code) {
  const brought = /^#host=([\w-]+)$/.exec(location.hash)?.[1];
  // A link never replaces a key, or anyone could lock the organiser out with one.
  if (brought && !hostKeyOf(code)) keepHostKey({ code, hostKey: brought, title: 'Tournament' });
  if (location.hash) history.replaceState(null, '', organiserAddress(code));
  const hostKey = hostKeyOf(code);
  if (hostKey) return organise(code, hostKey);
  const onward = linkButton('Go to the tournament', entryAddress(code), 'primary');
  return addPage(
    PAGE,
    make('div', 'prompt', make('h1', '', 'You are not the organiser'), make('p', 'lead', NO_KEY), onward),
  );
}

/** @type {(code: string, hostKey: string) => Activity} */
function organise(code, hostKey) {
  const [heading, rounds, watchCard] = [new Heading(), new RoundList(), new WatchCard()];
  const [above, below, people] = [make('div', 'column'), make('div', ''), make('div', '')];
  const [shareTitle, screensTitle] = [make('h2', 'caption'), make('h2', 'caption')];
  const [lobbies, screens] = [new Lobbies(spectate), make('div', '')];
  const commands = new Commands(code, hostKey, (tournament) => feed.accept(tournament));

  /** @param {Tournament} tournament */
  function show(tournament) {
    lobbies.follow(tournament, performance.now());
    const inEntry = tournament.phase === 'entry';
    const names = namesOf(tournament.standings);
    /** @type {Drawing} */
    const drawing = {
      tournament,
      names,
      actions: (table, round) => [
        watchCard.action(table, round),
        ...tableControls(drawing, table, round, commands),
      ],
    };
    const matches = rounds.draw(drawing, tournament.rounds.length, (round) => round === tournament.round);
    const controls = mainControls(tournament, commands);
    fill(above, inEntry ? [] : [controls, tournament.round > 0 && panel('Matches', matches)]);
    fill(below, inEntry ? [controls] : []);
    setText(shareTitle, inEntry ? '1 · Share the code' : 'The code');
    setText(screensTitle, inEntry ? '2 · Show it to the room' : 'Other screens');
    fill(screens, [otherScreens(tournament)]);
    const list = standings(tournament, tournament.standings, {
      action: (row, name) => removeControl(row, name, commands),
    });
    fill(people, [panel(standingsTitle(tournament), list, smallPrint(tournament))]);
  }

  const feed = new TournamentFeed(code, null, {
    news: (news) => heading.show(news),
    tournament: show,
  });
  const steps = make(
    'div',
    'column wide',
    above,
    make('div', 'panel', shareTitle, invitationCard(code)),
    make('div', 'panel', screensTitle, screens),
    below,
  );
  const page = addPage(
    PAGE,
    heading.element,
    watchCard.element,
    make('div', 'columns', steps, people),
    organiserLink(code, hostKey),
  );
  return {
    frame(now) {
      heading.showProgress(feed.progress(now));
      watchCard.frame(now);
      showAwaited(above, lobbies, now);
    },
    close() {
      feed.close();
      lobbies.close();
      watchCard.close();
      page.close();
    },
  };
}
