/** @import { Node as ClusterNode, NodeStatus } from '../../../types/wire' */
/** @import { Action } from '../action.js' */
/** @import { ChartLook } from '../chart.js' */
/** @import { Figure } from '../history.js' */
/** @import { Monitor } from '../monitor.js' */
/** @import { Page } from '../page.js' */
/** @import { Column } from '../table.js' */

import { counted } from '../../format.js';
import { make } from '../../ui/dom.js';
import { actionButton } from '../action.js';
import { note, pageHeader, pageLink, tag } from '../cells.js';
import { Chart } from '../chart.js';
import { HISTORY_MS } from '../history.js';
import { Table } from '../table.js';
import { formatCount, formatLoad, formatMs, formatSpan, formatTraffic } from '../units.js';

/** @type {[Figure, ChartLook][]} */
const CHARTS = [
  ['players', { title: 'Players', format: formatCount, least: 10 }],
  ['rooms', { title: 'Rooms', format: formatCount, least: 10 }],
  ['lateness', { title: 'Tick lateness', format: formatMs, least: 4 }],
  ['traffic', { title: 'Traffic out', format: formatTraffic, least: 10_000 }],
  ['load', { title: 'Load', format: formatLoad, least: 0.1 }],
  ['queued', { title: 'Store’s queue', format: formatCount, least: 10 }],
];
/** @type {Record<ClusterNode['state'], 'good' | 'warn' | 'bad'>} */
const TONES = { up: 'good', draining: 'warn', silent: 'bad' };

/** @type {(monitor: Monitor) => Page} */
export function overviewPage(monitor) {
  const charts = CHARTS.map(([figure, look]) => ({ figure, chart: new Chart(look) }));
  const table = new Table('Nodes', nodeColumns(monitor), ({ node }) => node);
  /** @param {boolean} asked */
  const show = (asked) => {
    const { history } = monitor;
    if (!history.nodes) return;
    for (const { figure, chart } of charts) chart.show(history.points(figure), history.span);
    table.show(history.nodes, asked, 'No node is known.');
  };
  show(true);
  monitor.onSample = show;
  return {
    title: 'Overview',
    children: [
      pageHeader(
        'Overview',
        note(`Up to the last ${formatSpan(HISTORY_MS / 1000)}. Lateness is the worst node’s.`),
      ),
      make('div', 'charts', ...charts.map(({ chart }) => chart.element)),
      make('header', '', make('h2', 'grow', 'Nodes'), table.updateButton),
      table.element,
    ],
    // The monitor is refreshed after every action.
    refresh() {},
    close: () => (monitor.onSample = null),
  };
}

/** @type {(monitor: Monitor) => Column<ClusterNode>[]} */
function nodeColumns(monitor) {
  /** @type {(title: string, cell: (status: NodeStatus, node: string) => [string, string?], share?: number) => Column<ClusterNode>} */
  const statusColumn = (title, cell, share) => ({
    title,
    share,
    cell({ status, node }) {
      const [value, detail] = status ? cell(status, node) : ['–'];
      return [value, note(detail ?? '\u00a0')];
    },
  });
  return [
    {
      title: 'Node',
      kind: 'heading',
      share: 1.7,
      cell: ({ node, state }) => [make('b', '', node), note(tag(state, TONES[state]))],
    },
    statusColumn('Version', ({ version, uptime_ms }) => [version, `up ${formatSpan(uptime_ms / 1000)}`]),
    statusColumn('IO path', ({ io, workers }) => [
      io === 'uring' ? 'io_uring' : io,
      counted(workers, 'worker'),
    ]),
    statusColumn(
      'Load',
      (status, node) => {
        const load = monitor.history.load(node);
        return [load == null ? '–' : formatLoad(load), `${formatMs(status.tick_lateness_ms)} late`];
      },
      1.1,
    ),
    {
      title: 'Rooms',
      cell: ({ node, rooms, status }) => [
        pageLink('rooms', { node }, formatCount(rooms)),
        note(status ? `${formatCount(status.playing_rooms)} playing` : '\u00a0'),
      ],
    },
    statusColumn('Players', ({ players, relays }) => [
      formatCount(players),
      `${formatCount(relays)} relayed`,
    ]),
    statusColumn('Store', (status) => [
      status.store_up ? 'up' : 'down',
      `${formatCount(status.store_queued)} queued`,
    ]),
    {
      title: 'Actions',
      kind: 'buttons',
      share: 1.3,
      cell: ({ node, state }) =>
        state === 'draining'
          ? actionButton(undrain(node))
          : state === 'up' && monitor.isCluster && actionButton(drain(node)),
    },
  ];
}

/** @type {(node: string) => Action} */
const drain = (node) => ({
  verb: 'Drain',
  subject: node,
  text: 'It hands its rooms to the other nodes and takes no more. Their matches go on.',
  done: 'The node is draining',
  route: ['POST', 'nodes', node, 'drain'],
});

/** @type {(node: string) => Action} */
const undrain = (node) => ({
  verb: 'Undrain',
  subject: node,
  text: 'It takes rooms again. Those that it handed on stay where they are.',
  done: 'The node takes rooms again',
  route: ['DELETE', 'nodes', node, 'drain'],
});
