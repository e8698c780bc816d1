// The way back into a match that this browser was playing alone.

import { socketEndpoint } from './api.js';
import { enterRoom } from './navigation.js';
import { peek } from './net/peek.js';
import { useData } from './ui/requests.js';
import { loneSeats } from './credentials.js';

async function pausedSeat(mode: string) {
  for (const seat of loneSeats().filter((each) => each.mode === mode)) {
    const state = await peek(socketEndpoint(), { room: seat.room }, 'room');
    if (state?.phase === 'paused') return seat;
  }
  return null;
}

/** Nothing, unless the server still has such a match of this mode paused. `what` is the player's word for it. */
export function GoOn({ mode, what }: { mode: string; what: string }) {
  const seat = useData(() => pausedSeat(mode), [mode]).value;
  if (!seat) return null;
  return (
    <button id="go-on" class="accent" onClick={() => enterRoom({ room: seat.room, token: seat.token })}>
      Go on with your paused {what}
    </button>
  );
}
