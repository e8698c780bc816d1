// The console's entry: signing in, the sidebar, and the router. The URL's fragment decides which page is shown.

import '../style/shared.css';
import { type ComponentType, render } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../../types/wire';
import { counted } from '../format.js';
import { Overlays } from '../ui/dialog.js';
import { TextField } from '../ui/form-dialog.js';
import { useListener, useModel } from '../ui/hooks.js';
import { Marks } from '../ui/labels.js';
import { Form, Problem } from '../ui/requests.js';
import { Client, parseAddress } from './api.js';
import { History } from './figures.js';
import { AnnouncementPage, AuditPage, BansPage, NamesPage, ReportsPage } from './moderation.js';
import { ModePage, ModesPage } from './modes.js';
import { OverviewPage } from './overview.js';
import { type Action, ActionDialog, OperatorContext, type PageProps, useFresh } from './parts.js';
import { MatchesPage, PlayerPage, PlayersPage, ScoresPage, TournamentsPage } from './records.js';
import { RoomPage, RoomsPage } from './rooms.js';
import './console.css';

const SAMPLE_MS = 1000;
const REPORTS_MS = 15_000;
/** The worst first, since a phone shows only the start. */
const NODE_STATES = ['silent', 'draining', 'up'];

/** Any other name is the overview. A page whose name is another's without the `s` shows one item of that list. */
const PAGES = new Map<string, [title: string, ComponentType<PageProps>?]>([
  ['overview', ['Overview']],
  ['rooms', ['Rooms', RoomsPage]],
  ['room', ['Room', RoomPage]],
  ['tournaments', ['Tournaments', TournamentsPage]],
  ['reports', ['Reports', ReportsPage]],
  ['players', ['Players', PlayersPage]],
  ['player', ['Player', PlayerPage]],
  ['bans', ['Bans', BansPage]],
  ['names', ['Reset names', NamesPage]],
  ['matches', ['Matches', MatchesPage]],
  ['scores', ['Scores', ScoresPage]],
  ['modes', ['Shared modes', ModesPage]],
  ['mode', ['Shared mode', ModePage]],
  ['announcement', ['Announcement', AnnouncementPage]],
  ['audit', ['Audit log', AuditPage]],
]);

function App() {
  const client = useModel((changed) => new Client(changed));
  return client.isSignedIn ? <Session client={client} /> : <SignIn client={client} />;
}

function SignIn({ client }: { client: Client }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    document.title = 'brickpong console';
    field.current?.focus();
  }, []);
  const signIn = ({ token }: Record<string, string>) =>
    client.signIn(token).finally(() => field.current?.select());
  return (
    <main>
      <Form id="sign-in" action={signIn}>
        <Marks />
        <h1>brickpong console</h1>
        <TextField
          label="Token"
          ref={field}
          name="token"
          type="password"
          required
          autocomplete="current-password"
        />
        <small>
          The server’s <code>BRICKPONG_ADMIN_TOKEN</code>. It is kept until you close this tab.
        </small>
        <button class="primary">Sign in</button>
        <Problem error={client.refusal} />
      </Form>
    </main>
  );
}

/** The dialog is here, so that it outlasts the row whose button opened it. */
function Session({ client }: { client: Client }) {
  const [actions, setActions] = useState(0);
  const [action, begin] = useState<Action | null>(null);
  useListener(window, 'hashchange', () => begin(null));
  return (
    <OperatorContext.Provider value={{ client, actions, begin }}>
      <Console />
      {action && (
        <ActionDialog
          action={action}
          onDone={() => setActions((count) => count + 1)}
          onClose={() => begin(null)}
        />
      )}
    </OperatorContext.Provider>
  );
}

function Console() {
  const { client } = useContext(OperatorContext);
  const [{ page, query, visit }, setPlace] = useState(() => ({ ...parseAddress(location.hash), visit: 0 }));
  const name = PAGES.has(page) ? page : 'overview';
  const [title, Page] = PAGES.get(name)!;
  const main = useRef<HTMLElement>(null);
  const current = useRef<HTMLAnchorElement>(null);
  // The cluster is followed whichever page is open, for the charts' history.
  const history = useModel(() => new History());
  const sample = useFresh(async () => {
    const overview = await client.get<Overview>('overview');
    history.add(overview.nodes, Date.now());
    return overview;
  }, SAMPLE_MS);

  useListener(window, 'hashchange', () => setPlace({ ...parseAddress(location.hash), visit: visit + 1 }));
  useListener(window, 'keydown', (event: KeyboardEvent) => {
    const search = main.current?.querySelector<HTMLElement>('#search');
    if (event.key !== '/' || !search || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.focus();
  });
  useLayoutEffect(() => {
    document.title = `${title}${query.code ? ` ${query.code}` : ''} · brickpong console`;
    current.current?.scrollIntoView({ block: 'nearest', inline: 'center' });
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [visit, title, query.code]);

  const links = [...PAGES].filter(([each]) => !PAGES.has(`${each}s`));
  return (
    <div id="console">
      <aside class="dark">
        <div id="brand" class="row">
          <Marks />
          <b>console</b>
        </div>
        <nav id="pages" aria-label="Pages">
          {links.map(([each, [label]]) => (
            <a
              key={each}
              href={`#${each}`}
              {...([name, `${name}s`].includes(each) && { 'aria-current': 'page', ref: current })}
            >
              {label} {each === 'reports' && <OpenReports />}
            </a>
          ))}
        </nav>
        <Health overview={sample.answer} problem={sample.problem} />
        <button id="sign-out" class="link" onClick={() => client.signOut()}>
          Sign out
        </button>
      </aside>
      <main id="page" tabIndex={-1} ref={main}>
        {Page ? (
          <Page key={visit} query={query} />
        ) : (
          <OverviewPage history={history} overview={sample.answer} epoch={sample.epoch} />
        )}
      </main>
    </div>
  );
}

function OpenReports() {
  const { answer, problem } = useFresh((client) => client.page('reports', {}), REPORTS_MS);
  return (
    <span id="open-reports" class="tag">
      {problem ? '?' : !!answer?.items.length && `${answer.items.length}${answer.next ? '+' : ''}`}
    </span>
  );
}

function Health({ overview, problem }: { overview?: Overview; problem?: string }) {
  const nodes = overview?.nodes ?? [];
  const counts = NODE_STATES.flatMap((state) => {
    const { length } = nodes.filter((node) => node.state === state);
    return length ? `${length} ${state}` : [];
  });
  const fault = problem ?? (overview?.database === false && 'The database is down');
  const warnings = nodes.flatMap(({ status }) => status?.warnings ?? []).length;
  return (
    <p
      id="health"
      role="status"
      class={fault || warnings || nodes.some(({ state }) => state === 'silent') ? 'unwell' : ''}
    >
      {fault ||
        (overview && `${warnings ? `${counted(warnings, 'warning')}. ` : ''}Nodes: ${counts.join(', ')}`)}
    </p>
  );
}

render(
  <>
    <App />
    <Overlays />
  </>,
  document.body,
);
