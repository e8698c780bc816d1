// The bans and the reset names that are in force.

/** @import { Ban, NameLock } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { isolated } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { moment, note, playerLink, usersText } from '../cells.js';
import { get, getPage } from '../client.js';
import { listPage } from '../list-page.js';
import { ban } from '../people-actions.js';
import { PlayerNames } from '../player-names.js';
import { formatSpan } from '../units.js';

/** @typedef {{ knownAs?: string }} Named Only a player who has finished a match has a name on record. */

const names = new PlayerNames(async (player) => (await get(`players/${encodeURIComponent(player)}`)).name);

/** @type {(path: string, query: Parameters<typeof getPage>[1]) => ReturnType<typeof getPage>} */
async function getNamedPage(path, query) {
  const { items, next } = await getPage(path, query);
  return { items: await names.addTo(items, Date.now()), next };
}

/** @type {Column<Ban | NameLock>[]} */
const TERMS = [
  { title: 'Reason', kind: 'long', share: 2, cell: ({ reason }) => !!reason && usersText(reason) },
  { title: 'Since', share: 1.5, cell: ({ created_at_ms }) => moment(created_at_ms) },
  {
    title: 'Time left',
    cell: ({ expires_at_ms }) =>
      expires_at_ms == null ? 'for good' : formatSpan((expires_at_ms - Date.now()) / 1000),
  },
];

/** @type {Column<Ban & Named>[]} */
const BAN_COLUMNS = [
  {
    title: 'Banned',
    kind: 'heading',
    share: 1.5,
    cell: ({ player, knownAs, address }) => [
      !!player && playerLink(player, knownAs),
      !!address && make('p', '', address),
    ],
  },
  ...TERMS,
  {
    title: 'Actions',
    kind: 'buttons',
    cell: ({ id, player, knownAs, address }) =>
      actionButton({
        verb: 'Lift',
        subject: `the ban of ${knownAs ? isolated(knownAs) : (player ?? address)}`,
        text: 'They can play again at once.',
        done: 'The ban is lifted',
        route: ['DELETE', 'bans', id],
      }),
  },
];

/** @type {Column<NameLock & Named>[]} */
const NAME_COLUMNS = [
  {
    title: 'Whose',
    kind: 'heading',
    share: 1.5,
    cell: ({ player, knownAs, name }) =>
      player ? playerLink(player, knownAs) : [usersText(name ?? ''), note('any guest')],
  },
  ...TERMS,
  {
    title: 'Actions',
    kind: 'buttons',
    cell: ({ id, player, knownAs, name }) =>
      actionButton({
        verb: 'Unlock',
        subject: player ? `the name of ${isolated(knownAs ?? player)}` : `the name ${isolated(name ?? '')}`,
        text: 'They can choose their name again.',
        done: 'The name is unlocked',
        route: ['DELETE', 'names', id],
      }),
  },
];

export const bansPage = () =>
  listPage({
    title: 'Bans',
    about: 'Who is kept out, the newest first.',
    empty: 'Nobody is banned.',
    tools: [actionButton(ban(), 'New ban')],
    columns: BAN_COLUMNS,
    keyOf: ({ id }) => id,
    fetch: (query) => getNamedPage('bans', query),
  });

export const namesPage = () =>
  listPage({
    title: 'Reset names',
    about:
      'Who may not choose a name for now. A name is reset from a room, a report, a score or a player’s page.',
    empty: 'No name is reset.',
    columns: NAME_COLUMNS,
    keyOf: ({ id }) => id,
    fetch: (query) => getNamedPage('names', query),
  });
