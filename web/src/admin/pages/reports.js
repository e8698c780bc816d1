/** @import { Report } from '../../../types/wire' */
/** @import { Action } from '../action.js' */
/** @import { Column } from '../table.js' */

import { ago, counted, isolated } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { note, pageLink, playerLink, roomLink, usersText } from '../cells.js';
import { getPage } from '../client.js';
import { listPage } from '../list-page.js';
import { ban, resetName } from '../people-actions.js';
import { removeMode } from './modes.js';

/** @type {Column<Report>[]} */
const COLUMNS = [
  {
    title: 'Reported',
    kind: 'heading',
    share: 2,
    cell: ({ mode, player, text, room }) =>
      mode
        ? [pageLink('modes', { q: mode }, usersText(text)), note('a shared mode by ', playerLink(player))]
        : [
            playerLink(player, text),
            note(player ? 'a name' : 'a guest’s name', room && ' in ', room && roomLink(room)),
          ],
  },
  {
    title: 'Reports',
    share: 1.1,
    cell: ({ count, at_ms }) => [counted(count, 'time'), note(ago(Date.now() - at_ms))],
  },
  {
    title: 'Notes',
    kind: 'long',
    share: 2.4,
    cell: ({ notes }) => notes.map((text) => make('p', '', usersText(text))),
  },
  {
    title: 'Actions',
    kind: 'buttons',
    share: 2.8,
    cell(report) {
      const { mode, player, text } = report;
      return [
        mode
          ? actionButton(removeMode(mode, text), 'Remove mode')
          : actionButton(resetName({ name: text, player }), 'Reset name'),
        !!player && actionButton(ban({ name: mode ? `the author of ${text}` : text, player })),
        actionButton(dismiss(report)),
      ];
    },
  },
];

export const reportsPage = () =>
  listPage({
    title: 'Reports',
    about: 'Names and shared modes that players have reported, the newest first.',
    empty: 'Nothing is reported.',
    columns: COLUMNS,
    keyOf: ({ id }) => id,
    fetch: (query) => getPage('reports', query),
  });

/** @type {(report: Report) => Action} */
const dismiss = ({ id, text }) => ({
  verb: 'Dismiss',
  subject: `the report of ${isolated(text)}`,
  text: 'The report is deleted, and nothing happens to what was reported.',
  confirm: 'Dismiss the report',
  done: 'Dismissed',
  final: true,
  route: ['DELETE', 'reports', id],
});
