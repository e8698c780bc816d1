/** @import { FoundPlayer, ModeTotals, Profile } from '../../../types/wire' */
/** @import { Page } from '../page.js' */
/** @import { Column } from '../table.js' */

import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { pageHeader, pageLink, playerLink, usersText } from '../cells.js';
import { get, getPage } from '../client.js';
import { listPage } from '../list-page.js';
import { polled } from '../page.js';
import { patch } from '../patch.js';
import { ban, resetName } from '../people-actions.js';
import { Table } from '../table.js';
import { formatCount } from '../units.js';

/** @param {FoundPlayer} someone */
const buttonsFor = (someone) => [actionButton(resetName(someone), 'Reset name'), actionButton(ban(someone))];

/** @type {Column<FoundPlayer>[]} */
const COLUMNS = [
  { title: 'Name', kind: 'heading', cell: ({ player, name }) => playerLink(player, name) },
  { title: 'Player id', cell: ({ player }) => make('code', '', player) },
  { title: 'Actions', kind: 'buttons', cell: buttonsFor },
];

export const playersPage = () =>
  listPage({
    title: 'Players',
    about: 'Whoever has finished a match. To find someone who is playing now, search the rooms.',
    empty: 'Type a part of a name, or a whole id.',
    search: 'Name or player id',
    columns: COLUMNS,
    keyOf: ({ player }) => player,
    everyMs: 30_000,
    fetch: async ({ q }) => (q ? getPage('players', { q }) : { items: [] }),
  });

/** @type {Column<ModeTotals>[]} */
const TOTALS = [
  { title: 'Mode', kind: 'heading', cell: ({ mode }) => make('b', '', mode) },
  { title: 'Matches', cell: ({ matches }) => formatCount(matches) },
  { title: 'Wins', cell: ({ wins }) => formatCount(wins) },
];

/** @type {(query: Record<string, string>) => Page} */
export function playerPage({ id = '' }) {
  const [heading, buttons] = [make('span', '', 'Player'), make('div', 'row')];
  const totals = new Table('Totals', TOTALS, ({ mode }) => mode);
  const { problem, refresh, close } = polled({
    everyMs: 10_000,
    /** @returns {Promise<Profile>} */
    fetch: () => get(`players/${encodeURIComponent(id)}`),
    show({ player, name, totals: rows }, asked) {
      patch(heading, [usersText(name ?? 'Player')]);
      patch(buttons, buttonsFor({ player, name: name ?? player }));
      totals.show(rows, asked, 'They have finished no match.');
    },
  });
  const links = make(
    'nav',
    { className: 'row wrap links', ariaLabel: 'More about this player' },
    pageLink('rooms', { q: id }, 'Rooms that they are in'),
    pageLink('matches', { player: id }, 'Their matches'),
    pageLink('modes', { q: id }, 'Their shared modes'),
  );
  const children = [pageHeader(heading, buttons), make('code', 'none', id), links, problem, totals.element];
  return { title: 'Player', children, refresh, close };
}
