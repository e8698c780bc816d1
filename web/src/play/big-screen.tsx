// A room as a watcher sees it, on a television or anything smaller.

import type { RoomRequest } from '../navigation.js';
import { CodeLetters, InviteQr, isLocalOnly, typedAddress } from '../ui/share.js';
import { QueueChips, Tally } from './people.js';
import type { RoomView } from './room-view.js';
import { Room } from './room.js';
import './big-screen.css';

export const BigScreen = ({ request }: { request: RoomRequest }) => (
  <Room request={request} beside={(view) => <Sidebar view={view} />} />
);

/** What the big screen keeps beside the lobby, the match and the results. */
const Sidebar = ({ view }: { view: RoomView }) => (
  <aside id="sidebar" class="dark" aria-label="This room">
    <div id="join-card">
      <InviteQr code={view.welcome.room} />
      {isLocalOnly ? (
        <p class="local-only">
          Phones cannot join. Serve with <code>--lan</code>.
        </p>
      ) : (
        <p>
          <span class="caption">Scan, or go to</span> <b id="join-address">{typedAddress()}</b>
        </p>
      )}
      <CodeLetters code={view.welcome.room} />
    </div>
    <QueueChips view={view} title="Up next" />
    <Tally view={view} />
  </aside>
);
