// The page's entry, and the table of its routes.

import './style/game.css';
import { type ComponentType, render } from 'preact';
import { roomCode } from './format.js';
import { playerName } from './identity.js';
import { type RoomRequest, type RouteProps, enterRoom, startRouting } from './navigation.js';
import { RoomController } from './play/room-controller.js';
import { installShortcuts, pollPadButtons } from './play/shortcuts.js';
import { loadItem } from './storage.js';
import { Overlays } from './ui/dialog.js';
import { HomeScreen } from './ui/home.js';
import { Store, useFrame, useStore } from './ui/hooks.js';
import { Legacy } from './ui/legacy.js';
import { NoticeBar, Portal, layer } from './ui/notices.js';
import { useData } from './ui/requests.js';
import { FailureScreen, Waiting } from './ui/screen.js';

type Chunk = () => Promise<{ default: ComponentType<RouteProps> }>;

/** The screens that are fetched when they are opened. Several take a `mode` too, so a shared mode's page comes last. */
function chunkFor(query: URLSearchParams): Chunk | null {
  const has = (...keys: string[]) => keys.some((key) => query.has(key));
  const bringsKey = new URLSearchParams(location.hash.slice(1)).has('key');
  if (!bringsKey && query.get('replay')) return () => import('./replay/route.js');
  if (bringsKey || query.get('player') || has('me', 'history')) return () => import('./records/route.js');
  if (has('tournament')) return () => import('./tournament/route.js');
  if (has('ranked', 'leaderboard')) return () => import('./ranked/route.js');
  if (has('daily')) return () => import('./daily/route.js');
  if (has('edit') || query.get('draft')) return () => import('./editor/route.js');
  if (query.get('mode')) return () => import('./mode-page/route.js');
  return null;
}

function Fetched({ chunk, query }: RouteProps & { chunk: Chunk }) {
  const { value, error } = useData(chunk, []);
  if (value) return <value.default query={query} />;
  return error ? <FailureScreen failure={{ code: 'unreachable', message: error.message }} /> : <Waiting />;
}

const inRoom = (request: RoomRequest) => <Legacy open={() => new RoomController(request)} />;

function screenAt(query: URLSearchParams) {
  const [room, watch] = ['room', 'watch'].map((key) => roomCode(query.get(key) ?? ''));
  // An invited person with no stored name or token is asked for a name first.
  if (room && (playerName() || loadItem(`token.${room}`, 'sessionStorage'))) return inRoom({ room });
  if (watch) return inRoom({ room: watch, spectate: true });
  if (query.has('play')) return inRoom({ mode: query.get('play') || null });
  const chunk = chunkFor(query);
  return chunk ? (
    <Fetched chunk={chunk} query={query} />
  ) : (
    <Legacy open={() => new HomeScreen(enterRoom, room || null)} />
  );
}

/** Each visit has a key of its own, so its screen starts afresh even at the same address. */
const visit = new Store({ key: 0, screen: <></> });

function App() {
  const { key, screen } = useStore(visit);
  useFrame(pollPadButtons);
  return (
    <>
      <Portal into={bar}>
        <NoticeBar />
      </Portal>
      <div key={key}>{screen}</div>
      <Overlays />
    </>
  );
}

const bar = document.body.insertBefore(document.createElement('div'), document.body.firstChild);
layer.append(document.getElementById('room-notices')!);
document.body.append(layer);
installShortcuts();
startRouting((room) => {
  const screen = room ? inRoom(room) : screenAt(new URLSearchParams(location.search));
  visit.value = { key: visit.value.key + 1, screen };
});
render(<App />, document.getElementById('route')!);
