/** @import { Overview } from '../../types/wire' */

import { messageOf } from '../api.js';
import { byId, setText } from '../ui/dom.js';
import { get, getPage } from './client.js';
import { History } from './history.js';
import { Poller } from './poller.js';

/** The worst first, since a phone shows only the start. */
const STATES = ['silent', 'draining', 'up'];
const SAMPLE_MS = 1000;
const REPORTS_MS = 15_000;

/** Follows the cluster whichever page is open, for the charts' history and for what the sidebar says. */
export class Monitor {
  history = new History();
  isCluster = false;
  /** @type {((asked: boolean) => void) | null} */
  onSample = null;
  #pollers = [
    new Poller({
      everyMs: SAMPLE_MS,
      fetch: () => get('overview'),
      show: (overview, asked) => this.#sample(overview, asked),
      failed: (error) => showHealth(messageOf(error), false),
    }),
    new Poller({
      everyMs: REPORTS_MS,
      fetch: () => getPage('reports', {}),
      show: ({ items, next }) => setText(byId('open-reports'), `${items.length || ''}${next ? '+' : ''}`),
      failed: () => setText(byId('open-reports'), '?'),
    }),
  ];

  refresh() {
    for (const poller of this.#pollers) poller.refresh();
  }

  close() {
    for (const poller of this.#pollers) poller.close();
  }

  /** @type {(overview: Overview, asked: boolean) => void} */
  #sample({ nodes, cluster, database }, asked) {
    this.history.add(nodes, Date.now());
    this.isCluster = cluster;
    const counts = STATES.flatMap((state) => {
      const { length } = nodes.filter((node) => node.state === state);
      return length ? `${length} ${state}` : [];
    });
    const isWell = database && nodes.every(({ state }) => state !== 'silent');
    showHealth(database ? `Nodes: ${counts.join(', ')}` : 'The database is down', isWell);
    this.onSample?.(asked);
  }
}

/** @type {(text: string, isWell: boolean) => void} */
function showHealth(text, isWell) {
  setText(byId('health'), text);
  byId('health').classList.toggle('unwell', !isWell);
}
