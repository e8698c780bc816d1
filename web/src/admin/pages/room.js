/** @import { RoomDetail, RoomPerson } from '../../../types/wire' */
/** @import { Action } from '../action.js' */
/** @import { Page } from '../page.js' */
/** @import { Column } from '../table.js' */

import { isNotFound } from '../../api.js';
import { counted, isolated } from '../../format.js';
import { make, seatMark } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { note, pageHeader, pageLink, playerLink, tag, usersText } from '../cells.js';
import { get } from '../client.js';
import { withLabels } from '../labels.js';
import { polled } from '../page.js';
import { patch } from '../patch.js';
import { ban, resetName } from '../people-actions.js';
import { RoomWatcher } from '../room-watcher.js';
import { Table } from '../table.js';
import { formatMs } from '../units.js';
import { phaseTag, roomKind } from './rooms.js';

/** @typedef {RoomPerson & { label: string }} Person */

const REFRESH_MS = 1000;

/** @type {(query: Record<string, string>) => Page} */
export function roomPage({ code = '' }) {
  const facts = make('p', 'row facts', '\u00a0');
  const table = new Table('People', peopleColumns(code), ({ id }) => id);
  const watcher = new RoomWatcher();
  const { problem, refresh, close } = polled({
    everyMs: REFRESH_MS,
    /** @returns {Promise<RoomDetail | null>} */
    fetch: () =>
      get(`rooms/${encodeURIComponent(code)}`).catch((error) =>
        isNotFound(error) ? null : Promise.reject(error),
      ),
    show(room, asked) {
      patch(facts, room ? factsOf(room) : [tag('closed', 'bad'), 'There is no such room now.']);
      table.show(withLabels(room?.people ?? []), asked, 'Nobody is here.');
      watcher.watch(room && room.code);
    },
  });
  const people = make(
    'div',
    '',
    make('header', '', make('h2', 'grow', 'People'), table.updateButton),
    table.element,
  );
  return {
    title: `Room ${code}`,
    children: [
      pageHeader(`Room ${code}`, actionButton(closeRoom(code), 'Close room')),
      facts,
      problem,
      make('div', 'room-parts', watcher.element, people),
    ],
    refresh,
    close() {
      close();
      watcher.close();
    },
  };
}

/** @param {RoomDetail} room */
function factsOf(room) {
  const { mode, locked, bots, node } = room;
  const parts = [mode, roomKind(room), locked && 'locked', bots.length && counted(bots.length, 'bot')];
  return [
    phaseTag(room),
    make('span', '', [...parts, node ? `on ${node}` : 'moving'].filter(Boolean).join(' · ')),
  ];
}

/** @type {(code: string) => Column<Person>[]} */
const peopleColumns = (code) => [
  {
    title: 'Name',
    kind: 'heading',
    share: 2,
    cell: ({ seat, player, label, host }) => [
      seat == null ? null : seatMark(seat),
      label ? playerLink(player, label) : usersText('No name'),
      note(
        [seat == null ? 'no seat' : 'seated', host && 'host', !player && 'guest'].filter(Boolean).join(' · '),
      ),
    ],
  },
  {
    title: 'Round trip',
    share: 1.5,
    cell: ({ connected, round_trip_ms, address }) => [
      !connected ? 'disconnected' : round_trip_ms == null ? '–' : formatMs(round_trip_ms),
      note(address ? pageLink('rooms', { q: address }, address) : '\u00a0'),
    ],
  },
  {
    title: 'Actions',
    kind: 'buttons',
    share: 2.8,
    cell: (person) => [
      !!person.name && actionButton(resetName(person), 'Reset name'),
      actionButton(kick(code, person)),
      !!(person.player ?? person.address) && actionButton(ban({ ...person, name: nameOf(person) })),
    ],
  },
];

/** @param {Person} person */
const nameOf = ({ label }) => label || 'this spectator';

/** @type {(code: string, person: Person) => Action} */
const kick = (code, person) => ({
  verb: 'Kick',
  subject: isolated(nameOf(person)),
  text: person.player
    ? 'They leave this room, and only its host key lets them back in. They can still play in others.'
    : 'They leave this room. A guest can join again, unless their address is banned.',
  done: 'Kicked',
  final: true,
  reasonIsShown: true,
  route: ['POST', 'rooms', code, 'kick'],
  body: () => ({ id: person.id }),
});

/** @type {(code: string) => Action} */
const closeRoom = (code) => ({
  verb: 'Close',
  subject: `room ${code}`,
  text: 'Everyone is sent out, and a match that is running has no result.',
  confirm: 'Close the room',
  done: 'The room is closed',
  final: true,
  reasonIsShown: true,
  route: ['DELETE', 'rooms', code],
});
