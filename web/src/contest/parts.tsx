// What the screens of tournaments, ranked play and the daily board share.

import type { ComponentChildren } from 'preact';
import type { Join, Reserved } from '../../types/wire';
import { socketEndpoint } from '../api.js';
import { playerKey, playerName } from '../identity.js';
import { distinctNames } from '../names.js';
import type { Failure } from '../net/connection.js';
import { PlayerName } from '../records/parts.js';
import { useModel, useTicking } from '../ui/hooks.js';
import { Name, NameInput } from '../ui/labels.js';
import { showAnnouncement } from '../ui/notices.js';
import { Form } from '../ui/requests.js';
import { Waiting } from '../ui/screen.js';
import { type ContestListener, ContestSocket } from './socket.js';
import './contest.css';

/** Keeps a socket open while the component is shown, with the join and the listener of its first drawing. */
export function useContestSocket(join: Omit<Join, 'protocol'>, listener: ContestListener) {
  useModel(
    () =>
      new ContestSocket(socketEndpoint(), join, {
        ...listener,
        message: (message) =>
          message.type === 'announcement' ? showAnnouncement(message) : listener.message(message),
      }),
  );
}

interface ReservingProps {
  /** What the `join` asks for. */
  wish: Pick<Join, 'daily' | 'challenge'>;
  reserved(seat: Reserved): void;
  failed(failure: Failure): void;
}

/** Waits for a seat that the server gives at once. */
export function Reserving({ wish, reserved, failed }: ReservingProps) {
  useContestSocket(
    { name: playerName(), key: playerKey(), ...wish },
    { message: (message) => message.type === 'reserved' && reserved(message), failed },
  );
  return <Waiting />;
}

export const Ticking = ({ text }: { text(now: number): string }) => <>{useTicking(text)}</>;

/** Asks for the name to play under. A browser that can keep no key is told why it cannot take part. */
export function NameForm({ label, action }: { label: string; action(): unknown }) {
  if (!playerKey())
    return (
      <p role="alert" class="error">
        This browser does not let the page store anything, so it cannot be known again. Allow site data for
        this page to take part.
      </p>
    );
  return (
    <Form class="name-form" action={() => action()}>
      <label class="caption" for="contest-name">
        Your name
      </label>
      <div class="row wrap">
        <NameInput id="contest-name" class="grow" required pattern=".*\S.*" />
        <button class="primary fill">{label}</button>
      </div>
    </Form>
  );
}

interface RankingRow {
  player: string;
  /** None for someone who is listed but not ranked. */
  rank?: number | null;
  name: string;
  /** Goes under the name. */
  note?: string;
  /** What the list is ordered by. */
  value?: string;
  /** They take no further part. */
  out?: boolean;
  /** They are first, but have not won. */
  isUncrowned?: boolean;
  action?: ComponentChildren;
}

interface RankingProps {
  rows: RankingRow[];
  empty: string;
  ownPlayer?: string;
  /** For a tournament's standings. Their names lead to no profile, since an entrant must stay on the page. */
  phase?: string;
}

/** People in order of rank: a tournament's standings, a leaderboard or a day's table. */
export function Ranking({ rows, empty, ownPlayer, phase }: RankingProps) {
  if (!rows.length) return <p class="none">{empty}</p>;
  const names = distinctNames(rows.map(({ name }) => name));
  return (
    <ol class={phase ? `ranking standings ${phase}` : 'ranking'}>
      {rows.map(({ player, rank, note, value, out, isUncrowned, action }, index) => (
        <li
          key={player}
          class={`row wrap ${out ? 'out' : ''}`}
          aria-current={player === ownPlayer || undefined}
        >
          <b class={rank === 1 && !isUncrowned ? 'place first' : 'place'}>{rank ?? '–'}</b>
          <div class="entrant row wrap">
            {phase ? <Name name={names[index]} /> : <PlayerName player={player} name={names[index]} />}
            {note && <small>{note}</small>}
          </div>
          {value && <b class="value">{value}</b>}
          {action}
        </li>
      ))}
    </ol>
  );
}
