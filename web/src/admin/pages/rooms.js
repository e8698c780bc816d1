/** @import { RoomPage, RoomSummary } from '../../../types/wire' */
/** @import { Column } from '../table.js' */

import { isolated, listed } from '../../format.js';
import { note, pageLink, roomLink, tag } from '../cells.js';
import { get } from '../client.js';
import { listPage } from '../list-page.js';

/** @param {RoomSummary} room */
export const phaseTag = ({ phase }) => tag(phase, phase === 'playing' ? 'good' : undefined);

/** @param {RoomSummary} room */
export const roomKind = (room) => room.contest ?? (room.public ? 'public' : 'private');

/** @type {Column<RoomSummary>[]} */
const COLUMNS = [
  { title: 'Code', kind: 'heading', cell: ({ code }) => roomLink(code) },
  { title: 'Mode', share: 1.2, cell: (room) => [room.mode, note(roomKind(room))] },
  { title: 'Phase', share: 1.2, cell: phaseTag },
  {
    title: 'People',
    share: 3,
    cell: ({ names, players, seats, spectators }) => [
      names.map(isolated).join(', ') || '–',
      note(`${players} of ${seats} seats${spectators ? `, ${spectators} watching` : ''}`),
    ],
  },
  { title: 'Node', share: 1.6, cell: ({ node }) => node ?? 'moving' },
];

/** @param {Record<string, string>} query */
export function roomsPage({ node }) {
  return listPage({
    title: 'Rooms',
    about: node ? `The rooms on ${node}.` : 'Every room on every node, private ones too.',
    empty: 'No room is open.',
    search: 'Code, name, player id or address',
    tools: [!!node && pageLink('rooms', {}, 'All nodes')],
    columns: COLUMNS,
    keyOf: ({ code }) => code,
    everyMs: 2000,
    async fetch(query) {
      /** @type {RoomPage} */
      const { rooms, next, missing } = await get('rooms', { ...query, node });
      const warning = missing.length
        ? `No answer from ${listed(missing)}: its rooms are as last stored.`
        : '';
      return { items: rooms, next, warning };
    },
  });
}
