// The list of rooms, and one room with its people and a live view.

import { useContext, useEffect, useMemo } from 'preact/hooks';
import type {
  RoomDetail,
  RoomPage as Rooms,
  RoomPerson,
  RoomSummary,
  SetAsideRoom,
  SetAsideRooms,
} from '../../types/wire';
import { counted, dotted, isolated, listed } from '../format.js';
import { LiveRoom, LiveView } from '../play/live-view.js';
import { useListener, useModel } from '../ui/hooks.js';
import { SeatMark } from '../ui/labels.js';
import { addressOf } from './api.js';
import { ModeLink, Moment, PlayerLink, RoomLink, Tag } from './cells.js';
import { formatMs, withLabels } from './figures.js';
import { ban, resetName } from './moderation.js';
import {
  type Action,
  ActionButton,
  Header,
  OperatorContext,
  type PageProps,
  ProblemLine,
  useFresh,
} from './parts.js';
import { type Column, ListPage, Table, buttons, heading, long, plain, titled } from './table.js';

type Person = RoomPerson & { label: string };

const Phase = ({ phase }: RoomSummary) => <Tag tone={phase === 'playing' ? 'good' : undefined}>{phase}</Tag>;

const kindOf = (room: RoomSummary) => room.contest ?? (room.public ? 'public' : 'private');

const occupancyOf = ({ players, seats, spectators, programs }: RoomSummary) =>
  [
    `${players} of ${seats} seats`,
    spectators && `${spectators} watching`,
    programs && `${programs} marked [BOT]`,
  ]
    .filter(Boolean)
    .join(', ');

const ROOM_COLUMNS: Column<RoomSummary>[] = [
  heading('Code', 1, ({ code }) => <RoomLink code={code} />),
  plain<RoomSummary>('Mode', 1.6, ModeLink, kindOf),
  plain('Phase', 1.2, Phase),
  plain('People', 3, ({ names }) => names.map(isolated).join(', ') || '–', occupancyOf),
  plain('Node', 1.6, ({ node }) => node ?? 'moving'),
];

export const RoomsPage = ({ query: { node } }: PageProps) => (
  <>
    <ListPage
      title="Rooms"
      about={node ? `The rooms on ${node}.` : 'Every room on every node, private ones too.'}
      empty="No room is open."
      search="Code, mode, name, player id, address or network"
      tools={node && <a href="#rooms">All nodes</a>}
      columns={ROOM_COLUMNS}
      keyOf={({ code }) => code}
      everyMs={2000}
      load={async (client, query) => {
        const { rooms, next, missing } = await client.get<Rooms>('rooms', { ...query, node });
        const warning = missing.length
          ? `No answer from ${listed(missing)}: its rooms are as last stored.`
          : '';
        return { items: rooms, next, warning };
      }}
    />
    <SetAside />
  </>
);

const SET_ASIDE_COLUMNS: Column<SetAsideRoom>[] = [
  heading(
    'Code',
    1,
    ({ code }) => <code>{code}</code>,
    ({ booked }) => booked && 'a contest’s',
  ),
  long('Cause', 4, ({ cause }) => cause),
  plain(
    'Last tried',
    2,
    ({ at_ms }) => <Moment ms={at_ms} />,
    ({ version }) => `by version ${version}`,
  ),
];

/** The stored rooms that no node could read, if there are any. */
function SetAside() {
  const { answer, epoch, problem } = useFresh(
    (client) => client.get<SetAsideRooms>('set-aside-rooms'),
    15_000,
  );
  if (!answer?.total)
    return problem ? <ProblemLine text={`Rooms that were set aside cannot be listed. ${problem}`} /> : null;
  const { total, rooms } = answer;
  return (
    <Table
      label="Rooms that were set aside"
      columns={SET_ASIDE_COLUMNS}
      keyOf={({ code, at_ms }) => `${code} ${at_ms}`}
      items={rooms}
      epoch={epoch}
      empty=""
      above={(showChanges) => (
        <>
          {titled(`${counted(total, 'room')} set aside`)(showChanges)}
          <p class="none">
            No node could read these rooms. They are kept for 30 days, and a server of another version tries
            them again when it starts. A contest’s room is not tried again, as the contest has gone on without
            it.
            {total > rooms.length && ` The newest ${rooms.length} are listed.`}
          </p>
        </>
      )}
    />
  );
}

export function RoomPage({ query: { code = '' } }: PageProps) {
  const { client } = useContext(OperatorContext);
  const { answer: room, epoch, problem } = useFresh(() => client.find<RoomDetail>('rooms', code), 1000);
  const live = useModel((changed) => new LiveRoom(client.watchEndpoint, changed));
  // Each answer tries again after a failure, and the first one after the tab was hidden connects again.
  useEffect(() => live.watch(room && !document.hidden ? room.code : null, 'Live'), [live, room]);
  useListener(document, 'visibilitychange', () => document.hidden && live.watch(null));
  return (
    <>
      <Header title={`Room ${code}`}>
        <ActionButton action={closeRoom(code)} />
      </Header>
      <p class="row facts">
        {room && <Facts {...room} />}
        {room === null && <Tag tone="bad">closed</Tag>}
        {room === null && 'There is no such room now.'}
      </p>
      <ProblemLine text={problem} />
      <div class="room-parts wrap">
        <div class="dark">
          <LiveView live={live} otherwise={() => 'No match'} />
        </div>
        <div>
          <Table
            label="People"
            columns={peopleColumns(code)}
            items={useMemo(() => (room === undefined ? room : withLabels(room?.people ?? [])), [room])}
            epoch={epoch}
            empty="Nobody is here."
            above={titled('People')}
          />
        </div>
      </div>
    </>
  );
}

function Facts(room: RoomDetail) {
  const { mode, locked, bots, node } = room;
  const facts = dotted(kindOf(room), locked && 'locked', bots.length && counted(bots.length, 'bot'));
  return (
    <>
      <Phase {...room} />
      <span>
        <ModeLink mode={mode} /> · {facts} · {node ? `on ${node}` : 'moving'}
      </span>
    </>
  );
}

const Who = ({ seat, player, label }: Person) => (
  <>
    {seat != null && <SeatMark seat={seat} />}
    {label ? <PlayerLink player={player} name={label} /> : 'No name'}
  </>
);

const roleOf = ({ seat, host, player }: Person) =>
  dotted(seat == null ? 'no seat' : 'seated', host && 'host', !player && 'guest');

const roundTripOf = ({ connected, round_trip_ms }: Person) =>
  !connected ? 'disconnected' : round_trip_ms == null ? '–' : formatMs(round_trip_ms);

const peopleColumns = (code: string): Column<Person>[] => [
  heading('Name', 2, Who, roleOf),
  plain('Round trip', 1.5, roundTripOf, ({ address: q }) => q && <a href={addressOf('rooms', { q })}>{q}</a>),
  buttons(2.8, (person) => [
    !!person.name && resetName(person),
    kick(code, person),
    !!(person.player ?? person.address) && ban(person, subjectOf(person)),
  ]),
];

const subjectOf = ({ label }: Person) => (label ? isolated(label) : 'this spectator');

const kick = (code: string, person: Person): Action => ({
  verb: 'Kick',
  subject: subjectOf(person),
  text: person.player
    ? 'They leave this room, and only its host key lets them back in. They can still play in others.'
    : 'They leave this room. A guest can join again, unless their address is banned.',
  done: 'Kicked',
  final: true,
  reasonIsShown: true,
  route: ['POST', 'rooms', code, 'kick'],
  body: () => ({ id: person.id }),
});

const closeRoom = (code: string): Action => ({
  verb: 'Close',
  label: 'Close room',
  subject: `room ${code}`,
  text: 'Everyone is sent out, and a match that is running has no result.',
  confirm: 'Close the room',
  done: 'The room is closed',
  final: true,
  reasonIsShown: true,
  route: ['DELETE', 'rooms', code],
});
