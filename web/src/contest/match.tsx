// One match that a contest plays in a room, with no lobby and no rematch.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { GameOver, Welcome } from '../../types/wire';
import type { Failure } from '../net/connection.js';
import type { Session } from '../net/session.js';
import { Room } from '../play/room.js';
import { playTune } from '../play/sound.js';
import { loadItem, saveItem } from '../storage.js';
import { useFrame } from '../ui/hooks.js';
import { Marks } from '../ui/labels.js';
import { showNotice } from '../ui/notices.js';
import { useAction } from '../ui/requests.js';
import { Screen, Waiting } from '../ui/screen.js';
import { absenceLine, pairingLine } from './pairing.js';
import { Ticking } from './parts.js';

/** How long a player sees whom they meet before the page says that they are ready. */
const VERSUS_MS = 3000;
/** After these the seat may still be had. */
const RECOVERABLE: Failure['code'][] = ['replaced', 'unreachable', 'never_opened'];

export interface Seat {
  room: string;
  token?: string;
}

/** The seat that this tab held, before a reload, on the screen at this address. */
export function loadReservation(address: string): Seat | null {
  const [room, token] = loadItem(`reservation.${address}`, 'sessionStorage')?.split(' ') ?? [];
  return token ? { room, token } : null;
}

function saveReservation(address: string, seat: Seat | null) {
  saveItem(`reservation.${address}`, seat?.token ? `${seat.room} ${seat.token}` : null, 'sessionStorage');
}

interface Props {
  seat: Seat;
  /** Stays in the address bar. */
  address: string;
  /** Heads the screen that shows the opponents. Without one, the match starts at once. */
  title?: string;
  /** What leaving gives up, as a sentence. Without one, leaving needs no question. */
  cost?: string;
  /** Follows the mode's name during the match. */
  badge?: ComponentChildren;
  /** What goes under the results. */
  outcome(result: GameOver, welcome: Welcome): ComponentChildren;
  onResult?(): void;
  /** The player has left, or the seat is gone. Show something else. */
  exit(failure?: Failure): void;
}

/** It connects on its first frame, so a hidden tab takes no seat. Give it a new key for another room. */
export function ContestMatch({ seat, address, title, cost, badge, outcome, onResult, exit }: Props) {
  const { room, token } = seat;
  const [isSeen, setSeen] = useState(false);
  const [isOver, setOver] = useState(false);
  const mayReturn = useRef(false);
  const leave = useAction(() => exit(), {
    question: !!cost && !isOver && { title: 'Leave the match?', text: cost, yes: 'Leave', no: 'Stay' },
  });
  useFrame(() => setSeen(true));
  useLayoutEffect(() => {
    if (title) playTune('power_up');
    saveReservation(address, { room, token });
    return () => void (mayReturn.current || saveReservation(address, null));
  }, [address, title, room, token]);

  function changed({ result, failure }: Session) {
    mayReturn.current = !!failure && RECOVERABLE.includes(failure.code);
    if (result) {
      // The room closes soon after the match, and the results stay on the screen.
      saveReservation(address, null);
      setOver(true);
      onResult?.();
    } else if (failure && !mayReturn.current && failure.code !== 'banned') {
      if (failure.byOperator) showNotice(failure.message);
      exit(failure);
    }
  }

  if (!isSeen) return <Waiting />;
  return (
    <Room
      request={{ room, token }}
      contest={{
        address,
        badge,
        changed,
        leave: leave.run,
        lobby: (session) => <Lobby session={session} title={title} leave={leave.run} />,
        outcome,
      }}
    />
  );
}

/** Shows who plays whom and who is still awaited, and says that the player is ready. */
function Lobby({ session, title, leave }: { session: Session; title?: string; leave(): void }) {
  const readyAt = useRef(Infinity);
  /** A new `welcome` starts afresh, so it needs its own `ready`. */
  const readyAfter = useRef<Welcome | null>(null);
  useFrame((now) => {
    if (session.room?.phase !== 'lobby') return;
    readyAt.current = Math.min(readyAt.current, now + (title ? VERSUS_MS : 0));
    if (now < readyAt.current || readyAfter.current === session.welcome) return;
    readyAfter.current = session.welcome;
    session.send({ type: 'ready' });
  });
  if (!title) return <Waiting />;

  const { welcome, room, phaseEndsAt } = session;
  const seat = welcome?.seat;
  const isSeated = welcome && room && seat != null;
  const secondsLeft = (now: number) => phaseEndsAt && Math.max(1, Math.ceil((phaseEndsAt - now) / 1000));
  return (
    <Screen id="versus" title="Your match is ready" class="notice dark stack">
      <Marks how="busy" />
      <p class="caption">{title}</p>
      <h1 aria-live="polite">{isSeated ? pairingLine(room.seats, seat, welcome.rules) : 'Get ready'}</h1>
      <p class="lead">
        {isSeated && <Ticking text={(now) => absenceLine(room.seats, seat, secondsLeft(now))} />}
      </p>
      <button class="link" onClick={() => leave()}>
        Leave
      </button>
    </Screen>
  );
}
