/** @import { AuditEntry } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { make } from '../../ui/dom.js';
import { moment, note, usersText } from '../cells.js';
import { getPage } from '../client.js';
import { listPage } from '../list-page.js';

/** @type {Column<AuditEntry>[]} */
const COLUMNS = [
  { title: 'Action', kind: 'heading', cell: ({ action }) => make('b', '', action.replaceAll('_', ' ')) },
  { title: 'Target', kind: 'long', share: 2, cell: ({ target }) => !!target && usersText(target) },
  { title: 'Reason', kind: 'long', share: 2, cell: ({ reason }) => !!reason && usersText(reason) },
  {
    title: 'When',
    share: 1.4,
    cell: ({ at_ms, address }) => [moment(at_ms), !!address && note(`from ${address}`)],
  },
];

export const auditPage = () =>
  listPage({
    title: 'Audit log',
    about: 'Every action, from the console or from a script, the newest first.',
    empty: 'Nothing has been done yet.',
    columns: COLUMNS,
    keyOf: ({ id }) => id,
    fetch: (query) => getPage('audit', query, 'entries'),
  });
