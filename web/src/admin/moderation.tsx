// Reports, bans, reset names, the announcement and the audit log.

import type { AuditEntry, Ban, NameLock, Notices, Report } from '../../types/wire';
import { ago, counted, isolated } from '../format.js';
import { TextField } from '../ui/form-dialog.js';
import { Choice, Choices } from '../ui/dialog.js';
import { searchTerm } from './api.js';
import { Link, ModeLink, Moment, PlayerLink, RoomLink, useName } from './cells.js';
import { afterLifting, auditTarget, formatSpan } from './figures.js';
import { BoardThumbnail, removeMode } from './modes.js';
import { type Action, ActionButton, Header, ProblemLine, SpanField, useFresh } from './parts.js';
import { type Column, ListPage, buttons, heading, long, plain } from './table.js';

const DAY = 86_400;
const BAN_SPANS = { '1 hour': 3600, '1 day': DAY, '7 days': 7 * DAY, '30 days': 30 * DAY, 'For good': null };
const RESET_SPANS = { '1 day': DAY, '30 days': 30 * DAY, '1 year': 365 * DAY };
const ANNOUNCEMENT_SPANS = { '1 minute': 60, '10 minutes': 600, '1 hour': 3600, '1 day': DAY };
const MOST_ANNOUNCED_CHARACTERS = 280;

/** A guest has no `player`. */
interface Someone {
  name?: string | null;
  player?: string | null;
  address?: string | null;
}

/** Without anyone to ban, it asks for an id, an address or a network. */
export const ban = (someone?: Someone, subject = someone?.name ? isolated(someone.name) : ''): Action => ({
  verb: 'Ban',
  subject,
  text: 'They are disconnected at once, and refused until the ban ends or is lifted. A ban of an address or a network keeps out everyone who shares it.',
  done: 'Banned',
  reasonIsShown: true,
  fields: (
    <>
      {someone ? (
        <Choices legend="Keep out">
          {someone.player && (
            <Choice type="checkbox" name="player" value={someone.player} defaultChecked>
              The player
            </Choice>
          )}
          {someone.address && (
            <Choice type="checkbox" name="address" value={someone.address} defaultChecked={!someone.player}>
              The address {someone.address}
            </Choice>
          )}
        </Choices>
      ) : (
        <>
          <TextField label="Player id" name="player" spellcheck={false} />
          <TextField
            label="Address or network"
            name="address"
            placeholder="203.0.113.9, 203.0.113.0/24 or 2001:db8::/48"
            spellcheck={false}
          />
        </>
      )}
      <SpanField spans={BAN_SPANS} />
    </>
  ),
  route: ['POST', 'bans'],
  body({ player, address, seconds }) {
    if (!player && !address) throw new Error('A ban needs a player, an address, or both.');
    return {
      ...(player && { player: searchTerm(player), known_as: someone?.name }),
      address: address || undefined,
      seconds: Number(seconds) || undefined,
    };
  },
});

export const resetName = ({ name, player }: Someone): Action => ({
  verb: 'Reset',
  label: 'Reset name',
  subject: name ? `the name ${isolated(name)}` : 'their name',
  text: player
    ? 'They get a neutral name in rooms, contests, records and replays, whatever they type.'
    : 'Every guest of this name is called Guest.',
  done: 'The name is reset',
  final: true,
  fields: <SpanField spans={RESET_SPANS} />,
  route: ['POST', 'names'],
  body: ({ seconds }) => ({ ...(player ? { player, known_as: name } : { name }), seconds: Number(seconds) }),
});

const dismiss = ({ id, text }: Report): Action => ({
  verb: 'Dismiss',
  subject: `the report of ${isolated(text)}`,
  text: 'The report is deleted, and nothing happens to what was reported.',
  confirm: 'Dismiss the report',
  done: 'Dismissed',
  final: true,
  route: ['DELETE', 'reports', id],
});

function Reported({ mode, player, text, room }: Report) {
  if (mode)
    return (
      <div class="row">
        <BoardThumbnail id={mode} />
        <div>
          <ModeLink mode={mode} title={text} />
          <small>
            a shared mode by <PlayerLink player={player} />
          </small>
        </div>
      </div>
    );
  return (
    <>
      <PlayerLink player={player} name={text} />
      <small>
        {player ? 'a name' : 'a guest’s name'} {room && 'in'} {room && <RoomLink code={room} />}
      </small>
    </>
  );
}

function useReportActions(report: Report) {
  const { mode, player, text } = report;
  const name = useName('players', player, mode ? null : text);
  return [
    mode ? { ...removeMode(mode, text), label: 'Remove mode' } : resetName({ name, player }),
    !!player && ban({ name, player }, mode ? `the author of ${isolated(text)}` : undefined),
    dismiss(report),
  ];
}

const REPORT_COLUMNS: Column<Report>[] = [
  heading('Reported', 3, Reported),
  plain(
    'Reports',
    1.1,
    ({ count }) => counted(count, 'time'),
    ({ at_ms }) => ago(Date.now() - at_ms),
  ),
  long('Notes', 2.4, ({ notes }) => notes.map((text) => <p dir="auto">{text}</p>)),
  buttons(2.8, useReportActions),
];

export const ReportsPage = () => (
  <ListPage
    title="Reports"
    about="Names and shared modes that players have reported, the newest first."
    empty="Nothing is reported."
    columns={REPORT_COLUMNS}
    load={(client, query) => client.page<Report>('reports', query)}
  />
);

const REASON = long('Reason', 2, ({ reason }: { reason: string }) => !!reason && <bdi>{reason}</bdi>);

/** Who it holds for, its terms, and the button that ends it. */
const sanctionColumns = <Sanction extends Ban | NameLock>(
  who: Column<Sanction>,
  end: (sanction: Sanction, name: string | null) => Action,
): Column<Sanction>[] => [
  who,
  REASON,
  plain('Since', 1.5, ({ created_at_ms }) => <Moment ms={created_at_ms} />),
  plain('Time left', 1, ({ expires_at_ms: at }) => (at ? formatSpan((at - Date.now()) / 1000) : 'for good')),
  buttons(1, function useEnding(sanction) {
    const name = useName('players', sanction.player, sanction.known_as);
    return [end(sanction, name ? isolated(name) : null)];
  }),
];

const Banned = ({ player, known_as, address }: Ban) => (
  <>
    {player && <PlayerLink player={player} name={known_as} />}
    {address && <p>{address}</p>}
  </>
);

const BAN_COLUMNS = sanctionColumns(heading('Banned', 1.5, Banned), (lifted, name) => ({
  verb: 'Lift',
  subject: `the ban of ${name ?? lifted.address ?? 'this player'}`,
  text: afterLifting(lifted),
  done: 'The ban is lifted',
  route: ['DELETE', 'bans', lifted.id],
}));

export const BansPage = () => (
  <ListPage
    title="Bans"
    about="Who is kept out, the newest first."
    empty="Nobody is banned."
    tools={<ActionButton action={{ ...ban(), label: 'New ban' }} />}
    columns={BAN_COLUMNS}
    load={(client, query) => client.page<Ban>('bans', query)}
  />
);

const Locked = ({ player, known_as, name }: NameLock) => (
  <PlayerLink player={player} name={known_as ?? name} />
);

const NAME_COLUMNS = sanctionColumns(
  heading('Whose', 1.5, Locked, ({ player }) => !player && 'any guest'),
  ({ id, name: guest, others }, name) => ({
    verb: 'Unlock',
    subject: guest ? `the name ${isolated(guest)}` : `the name of ${name ?? 'this player'}`,
    text: others
      ? `The name stays locked by ${counted(others, 'other reset')}.`
      : 'They can choose their name again.',
    done: others ? 'The reset is ended' : 'The name is unlocked',
    route: ['DELETE', 'names', id],
  }),
);

export const NamesPage = () => (
  <ListPage
    title="Reset names"
    about="Who may not choose a name for now. A name is reset from a room, a report, a score or a player’s page."
    empty="No name is reset."
    columns={NAME_COLUMNS}
    load={(client, query) => client.page<NameLock>('names', query)}
  />
);

const ANNOUNCE: Action = {
  verb: 'Announce',
  subject: '',
  text: 'Everyone sees it now, as does whoever arrives while it lasts. It replaces the one before. You can withdraw it, but people may have read it by then.',
  done: 'Announced',
  fields: (
    <>
      <TextField label="Message" name="text" required maxLength={MOST_ANNOUNCED_CHARACTERS} />
      <SpanField spans={ANNOUNCEMENT_SPANS} />
    </>
  ),
  route: ['POST', 'announcement'],
  body: ({ text, seconds }) => ({ text, seconds: Number(seconds) }),
};

const WITHDRAW: Action = {
  verb: 'Withdraw',
  subject: 'the announcement',
  text: 'It leaves every screen.',
  done: 'Withdrawn',
  route: ['DELETE', 'announcement'],
};

export function AnnouncementPage() {
  const { answer, problem } = useFresh((client) => client.get<Notices>('notices'), 2000);
  const announcement = answer?.announcement;
  return (
    <>
      <Header title="Announcement">
        <ActionButton action={ANNOUNCE} />
      </Header>
      <p class="none">One message to everyone, on every node. It never covers a player’s court.</p>
      <ProblemLine text={problem} />
      <div class="card row wrap">
        <div class="grow">
          <p class="lead" dir="auto">
            {announcement?.text ?? (answer ? 'Nothing is announced.' : 'Loading…')}
          </p>
          {announcement && <small>Shown for another {formatSpan(announcement.seconds_left)}</small>}
        </div>
        {announcement && <ActionButton action={WITHDRAW} />}
      </div>
    </>
  );
}

function Target(entry: AuditEntry) {
  const { kind, id, name, rest } = auditTarget(entry);
  return (
    <>
      {kind === 'player' && <PlayerLink player={id} name={name} />}
      {kind === 'mode' && <ModeLink mode={id} title={name} />}
      {kind === 'match' && (
        <Link to="matches" query={{ q: id }}>
          {name}
        </Link>
      )}
      {rest && <bdi>{rest}</bdi>}
    </>
  );
}

const AUDIT_COLUMNS: Column<AuditEntry>[] = [
  heading('Action', 1, ({ action }) => <b>{action.replaceAll('_', ' ')}</b>),
  long('Target', 2, Target),
  REASON,
  plain(
    'When',
    1.4,
    ({ at_ms }) => <Moment ms={at_ms} />,
    ({ address }) => address && `from ${address}`,
  ),
];

export const AuditPage = () => (
  <ListPage
    title="Audit log"
    about="Every action, from the console or from a script, the newest first."
    empty="Nothing has been done yet."
    columns={AUDIT_COLUMNS}
    load={(client, query) => client.page<AuditEntry>('audit', query, 'entries')}
  />
);
