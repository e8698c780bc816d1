// The page's entry, and the table of its routes.

import './style/game.css';
import { type ComponentType, render } from 'preact';
import { roomCode } from './format.js';
import { keepKey, playerName, storedKey, takeLinkedName } from './identity.js';
import { type RoomRequest, type RouteProps, startRouting } from './navigation.js';
import { seatToken } from './credentials.js';
import { Room } from './play/room.js';
import { useShortcuts } from './play/shortcuts.js';
import { Overlays } from './ui/dialog.js';
import { Home } from './ui/home.js';
import { Store, useStore } from './ui/hooks.js';
import { NoticeBar } from './ui/notices.js';
import { Fetched } from './ui/screen.js';

/** The longest that the page stays empty while it asks for a lost key. */
const KEY_PATIENCE_MS = 3000;

type Chunk = () => Promise<{ default: ComponentType<RouteProps> }>;

/** The screens that are fetched when they are opened. Several take a `mode` too, so a shared mode's page comes last. */
function chunkFor(query: URLSearchParams): Chunk | null {
  const has = (...keys: string[]) => keys.some((key) => query.has(key));
  const bringsKey = new URLSearchParams(location.hash.slice(1)).has('key');
  if (!bringsKey && has('replay')) return () => import('./replay/route.js');
  if (bringsKey || query.get('player') || has('me', 'history')) return () => import('./records/route.js');
  if (has('tournament')) return () => import('./tournament/route.js');
  if (has('ranked', 'leaderboard', 'bots')) return () => import('./ranked/route.js');
  if (has('daily')) return () => import('./daily/route.js');
  if (has('run')) return () => import('./run/route.js');
  if (has('edit') || query.get('draft')) return () => import('./editor/route.js');
  if (query.get('mode')) return () => import('./mode-page/route.js');
  if (location.pathname.endsWith('/campaign') && !has('room')) return () => import('./campaign/route.js');
  return null;
}

function roomScreen(request: RoomRequest) {
  if (!request.spectate) return <Room request={request} />;
  return (
    <Fetched
      chunk={() => import('./play/big-screen.js')}
      show={({ BigScreen }) => <BigScreen request={request} />}
    />
  );
}

function screenAt(query: URLSearchParams) {
  const [room, watch] = ['room', 'watch'].map((key) => roomCode(query.get(key) ?? ''));
  // An invited person with no stored name or token is asked for a name first.
  if (room && (playerName() || seatToken(room))) return roomScreen({ room });
  if (watch) return roomScreen({ room: watch, spectate: true });
  if (query.has('play')) return roomScreen({ mode: query.get('play') || null });
  const chunk = chunkFor(query);
  return chunk ? (
    <Fetched chunk={chunk} show={(screen) => <screen.default query={query} />} />
  ) : (
    <Home invitedTo={room} />
  );
}

/** Each change of route has a key of its own, so its screen starts afresh even at the same address. */
const route = new Store({ key: 0, screen: <></> });

function App() {
  const { key, screen } = useStore(route);
  useShortcuts();
  return (
    <>
      <NoticeBar />
      <main key={key}>{screen}</main>
      <Overlays />
    </>
  );
}

function start() {
  if (!storedKey()) takeLinkedName();
  startRouting((room) => {
    const screen = room ? roomScreen(room) : screenAt(new URLSearchParams(location.search));
    route.value = { key: route.value.key + 1, screen };
  });
}

// A screen that found no key would make a new one, so a page without one waits to hear whether the cookie has it.
const keeping = keepKey();
if (storedKey()) start();
else Promise.race([keeping, new Promise((late) => setTimeout(late, KEY_PATIENCE_MS))]).then(start);
render(<App />, document.getElementById('app')!);
