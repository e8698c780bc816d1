// The charts, and the table of nodes.

import { useState } from 'preact/hooks';
import type { Node as ClusterNode, NodeStatus, Overview } from '../../types/wire';
import { counted } from '../format.js';
import { Link, Tag } from './cells.js';
import {
  type Figure,
  HISTORY_MS,
  type History,
  PLOT_SIZE,
  formatCount,
  formatLoad,
  formatMs,
  formatSpan,
  formatTraffic,
  plotPaths,
  scaleTop,
} from './figures.js';
import { type Action, Header } from './parts.js';
import { type Column, Table, buttons, heading, plain, titled } from './table.js';

interface Look {
  figure: Figure;
  title: string;
  format(value: number): string;
  /** The lowest top of the scale, so that noise does not look like news. */
  least: number;
}

const CHARTS: Look[] = [
  { figure: 'players', title: 'Players', format: formatCount, least: 10 },
  { figure: 'rooms', title: 'Rooms', format: formatCount, least: 10 },
  { figure: 'lateness', title: 'Tick lateness', format: formatMs, least: 4 },
  { figure: 'traffic', title: 'Traffic out', format: formatTraffic, least: 10_000 },
  { figure: 'load', title: 'Load', format: formatLoad, least: 0.1 },
  { figure: 'queued', title: 'Store’s queue', format: formatCount, least: 10 },
];
const TONES = { up: 'good', draining: 'warn', silent: 'bad' } as const;

export function OverviewPage({
  history,
  overview,
  epoch,
}: {
  history: History;
  overview?: Overview;
  epoch?: string;
}) {
  return (
    <>
      <Header title="Overview">
        <small>Up to the last {formatSpan(HISTORY_MS / 1000)}. Lateness is the worst node’s.</small>
      </Header>
      {overview?.nodes.flatMap(({ node, status }) =>
        status?.warnings?.map((warning) => (
          <p key={`${node} ${warning}`} class="card warning" role="status">
            <b>{node}:</b> {warning}
          </p>
        )),
      )}
      {overview?.nodes.map(
        ({ node, status }) =>
          status?.makes_backups && (
            <p key={node} id="backup">
              {status.backup_age_ms == null
                ? 'There is no backup yet.'
                : `The newest backup is ${formatSpan(status.backup_age_ms / 1000)} old.`}
            </p>
          ),
      )}
      <div class="charts">
        {CHARTS.map((look) => (
          <Chart key={look.figure} history={history} {...look} />
        ))}
      </div>
      <Table
        label="Nodes"
        columns={nodeColumns(history, overview)}
        keyOf={({ node }) => node}
        items={overview?.nodes}
        epoch={epoch}
        empty="No node is known."
        above={titled('Nodes')}
      />
    </>
  );
}

/** One figure over time. It states the newest value, or the one under the pointer. */
function Chart({ history, figure, title, format, least }: Look & { history: History }) {
  /** How far across the plot the pointer is. */
  const [pointer, setPointer] = useState<number | null>(null);
  const points = history.points(figure);
  const { from, to } = history.span;
  const top = scaleTop(points, least);
  const { line, area } = plotPaths(points, { from, to, top });
  const point =
    points.find(({ at }) => pointer != null && at >= from + pointer * (to - from)) ?? points.at(-1);
  const pointed = pointer != null && point;
  return (
    <figure class="chart">
      <figcaption class="clipped">
        <span class="caption clipped">{title}</span>
        <b>{point?.value == null ? '–' : format(point.value)}</b>
        {pointed && <small>{Math.round((to - pointed.at) / 1000)} s ago</small>}
      </figcaption>
      <small class="scale">{format(top)}</small>
      <svg
        class="plot"
        role="img"
        aria-label={`${title}: at most ${format(Math.max(0, ...points.map(({ value }) => value ?? 0)))}`}
        viewBox={`0 0 ${PLOT_SIZE} ${PLOT_SIZE}`}
        preserveAspectRatio="none"
        onPointerMove={({ clientX, currentTarget }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          setPointer((clientX - left) / width);
        }}
        onPointerLeave={() => setPointer(null)}
      >
        <path class="area" d={area} />
        <path class="line" d={line} />
        {pointed && (
          <path class="cursor" d={`M${(PLOT_SIZE * (pointed.at - from)) / (to - from)},0V${PLOT_SIZE}`} />
        )}
      </svg>
    </figure>
  );
}

/** A value and a note from a node's status, which a silent node lacks. */
function statusColumn(title: string, lines: (status: NodeStatus, node: string) => string[]) {
  const linesOf = ({ status, node }: ClusterNode) => (status ? lines(status, node) : ['–']);
  return {
    ...plain(title, 1, (node: ClusterNode) => linesOf(node)[0]),
    note: (node: ClusterNode) => linesOf(node)[1],
  };
}

const RoomCount = ({ node, rooms }: ClusterNode) => (
  <Link to="rooms" query={{ node }}>
    {formatCount(rooms)}
  </Link>
);

const certificateColumn = statusColumn('Certificate', ({ certificate_expires_at_ms: expiry }) =>
  expiry && expiry > Date.now() ? [formatSpan((expiry - Date.now()) / 1000), 'left'] : ['none'],
);

const nodeColumns = (history: History, overview?: Overview): Column<ClusterNode>[] => [
  heading(
    'Node',
    1.7,
    ({ node }) => <b>{node}</b>,
    ({ state }) => <Tag tone={TONES[state]}>{state}</Tag>,
  ),
  statusColumn('Version', ({ version, uptime_ms }) => [version, `up ${formatSpan(uptime_ms / 1000)}`]),
  statusColumn('IO path', (of) => [of.io === 'uring' ? 'io_uring' : of.io, counted(of.workers, 'worker')]),
  statusColumn('Load', (status, node) => {
    const load = history.load(node);
    return [load == null ? '–' : formatLoad(load), `${formatMs(status.tick_lateness_ms)} late`];
  }),
  plain('Rooms', 1, RoomCount, ({ status }) => status && `${formatCount(status.playing_rooms)} playing`),
  statusColumn('Players', ({ players, relays }) => [formatCount(players), `${formatCount(relays)} relayed`]),
  statusColumn('Store', (of) => [of.store_up ? 'up' : 'down', `${formatCount(of.store_queued)} queued`]),
  ...(overview?.nodes.some(({ status }) => status?.certificate_expires_at_ms) ? [certificateColumn] : []),
  buttons(1.3, ({ node, state }) => [
    state === 'draining' ? undrain(node) : state === 'up' && !!overview?.cluster && drain(node),
  ]),
];

const drain = (node: string): Action => ({
  verb: 'Drain',
  subject: node,
  text: 'It hands its rooms to the other nodes and takes no more. Their matches go on.',
  done: 'The node is draining',
  route: ['POST', 'nodes', node, 'drain'],
});

const undrain = (node: string): Action => ({
  verb: 'Undrain',
  subject: node,
  text: 'It takes rooms again. Those that it handed on stay where they are.',
  done: 'The node takes rooms again',
  route: ['DELETE', 'nodes', node, 'drain'],
});
