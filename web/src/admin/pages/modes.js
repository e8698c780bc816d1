/** @import { SharedModeRow } from '../../../types/wire' */
/** @import { Action } from '../action.js' */
/** @import { Column } from '../table.js' */

import { isolated } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { moment, note, playerLink, tag, usersText } from '../cells.js';
import { getPage } from '../client.js';
import { listPage } from '../list-page.js';

/** @type {Column<SharedModeRow>[]} */
const COLUMNS = [
  {
    title: 'Mode',
    kind: 'heading',
    share: 2,
    cell: ({ id, title, featured }) => [
      make('b', '', usersText(title), ' ', featured && tag('featured', 'good')),
      note(make('code', '', id)),
    ],
  },
  {
    title: 'Description',
    kind: 'long',
    share: 2.4,
    cell: ({ description }) => !!description && usersText(description),
  },
  {
    title: 'Shared by',
    share: 1.6,
    cell: ({ authors, shared_at_ms }) => [
      ...authors.flatMap((author) => [playerLink(author), ' ']),
      note(moment(shared_at_ms)),
    ],
  },
  {
    title: 'Actions',
    kind: 'buttons',
    share: 2,
    cell: (mode) => [
      actionButton(mode.featured ? unfeature(mode) : feature(mode)),
      actionButton(removeMode(mode.id, mode.title)),
    ],
  },
];

export const modesPage = () =>
  listPage({
    title: 'Shared modes',
    about: 'What players have made in the editor and shared, the newest first.',
    empty: 'No mode is shared.',
    search: 'Name, id, link or author’s id',
    columns: COLUMNS,
    keyOf: ({ id }) => id,
    everyMs: 10_000,
    fetch: (query) => getPage('modes', query),
  });

/** @type {(id: string, title: string) => Action} */
export const removeMode = (id, title) => ({
  verb: 'Remove',
  subject: `the mode ${isolated(title)}`,
  text: 'Its link stops working, and it cannot be shared again.',
  done: 'The mode is removed',
  final: true,
  route: ['DELETE', 'modes', id],
});

/** @type {(mode: SharedModeRow) => Action} */
const feature = ({ id, title }) => ({
  verb: 'Feature',
  subject: isolated(title),
  text: 'Everyone sees it on the front page.',
  done: 'The mode is on the front page',
  route: ['POST', 'modes', id, 'feature'],
});

/** @type {(mode: SharedModeRow) => Action} */
const unfeature = ({ id, title }) => ({
  verb: 'Unfeature',
  subject: isolated(title),
  text: 'It leaves the front page, and its link still works.',
  done: 'The mode has left the front page',
  route: ['DELETE', 'modes', id, 'feature'],
});
