// The bans and the reset names that are in force.

/** @import { Ban, NameLock } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { isolated } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { note, playerLink, usersText } from '../cells.js';
import { getPage } from '../client.js';
import { listPage } from '../list-page.js';
import { ban } from '../people-actions.js';
import { formatMoment, formatSpan } from '../units.js';

/** @type {Column<Ban | NameLock>[]} */
const TERMS = [
  { title: 'Reason', kind: 'long', share: 2, cell: ({ reason }) => !!reason && usersText(reason) },
  { title: 'Since', share: 1.5, cell: ({ created_at_ms }) => formatMoment(created_at_ms) },
  {
    title: 'Time left',
    cell: ({ expires_at_ms }) =>
      expires_at_ms == null ? 'for good' : formatSpan((expires_at_ms - Date.now()) / 1000),
  },
];

/** @type {Column<Ban>[]} */
const BAN_COLUMNS = [
  {
    title: 'Banned',
    kind: 'heading',
    share: 1.5,
    cell: ({ player, address }) => [!!player && playerLink(player), !!address && make('p', '', address)],
  },
  ...TERMS,
  {
    title: 'Actions',
    kind: 'buttons',
    cell: ({ id, player, address }) =>
      actionButton({
        verb: 'Lift',
        subject: `the ban of ${player ?? address}`,
        text: 'They can play again at once.',
        done: 'The ban is lifted',
        route: ['DELETE', 'bans', id],
      }),
  },
];

/** @type {Column<NameLock>[]} */
const NAME_COLUMNS = [
  {
    title: 'Whose',
    kind: 'heading',
    share: 1.5,
    cell: ({ player, name }) => (player ? playerLink(player) : [usersText(name ?? ''), note('any guest')]),
  },
  ...TERMS,
  {
    title: 'Actions',
    kind: 'buttons',
    cell: ({ id, player, name }) =>
      actionButton({
        verb: 'Unlock',
        subject: player ? `the name of ${player}` : `the name ${isolated(name ?? '')}`,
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
    fetch: (query) => getPage('bans', query),
  });

export const namesPage = () =>
  listPage({
    title: 'Reset names',
    about:
      'Who may not choose a name for now. A name is reset from a room, a report, a score or a player’s page.',
    empty: 'No name is reset.',
    columns: NAME_COLUMNS,
    keyOf: ({ id }) => id,
    fetch: (query) => getPage('names', query),
  });
