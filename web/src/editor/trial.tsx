import { useLayoutEffect } from 'preact/hooks';
import type { Session } from '../net/session.js';
import { Room } from '../play/room.js';
import { toast } from '../ui/notices.js';
import { Waiting } from '../ui/screen.js';

/** Plays a draft in its private room, with no lobby. */
export function Trial({ room, back, again }: { room: string; back: () => void; again: () => void }) {
  function changed({ failure, result }: Session) {
    if (!failure || result) return;
    back();
    toast(failure.message);
  }
  const outcome = () => (
    <div class="row wrap">
      <button class="primary" onClick={back}>
        Back to the editor
      </button>
      <button onClick={again}>Try it again</button>
    </div>
  );
  const lobby = (session: Session) => <Starting session={session} />;
  return (
    <Room request={{ room }} contest={{ address: location.search, lobby, outcome, changed, leave: back }} />
  );
}

function Starting({ session }: { session: Session }) {
  const { welcome } = session;
  useLayoutEffect(() => void (welcome && session.send({ type: 'ready' })), [session, welcome]);
  return <Waiting />;
}
