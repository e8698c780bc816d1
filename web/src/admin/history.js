/** @import { Node as ClusterNode, NodeStatus } from '../../types/wire' */
/** @import { Point } from './plot.js' */

/** @typedef {'players' | 'rooms' | 'lateness' | 'traffic' | 'load' | 'queued'} Figure */

export const HISTORY_MS = 180_000;
const SHORTEST_SPAN_MS = 20_000;
/** Rates are taken over this long, since rooms report their traffic in steps. A longer silence is a gap. */
const RATE_WINDOW_MS = 6500;

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The cluster's figures over the last minutes. The server keeps none, so they begin when the console opens. */
export class History {
  /** The samples that rates are taken from, the newest last. @type {{ at: number, nodes: ClusterNode[] }[]} */
  #recent = [];
  /** `figures` is null in a gap. @type {{ at: number, figures: Record<Figure, number | null> | null }[]} */
  #samples = [];

  /** @type {(nodes: ClusterNode[], at: number) => void} */
  add(nodes, at) {
    this.#recent = [...this.#recent.filter((sample) => at - sample.at <= RATE_WINDOW_MS), { at, nodes }];
    this.#samples = this.#samples.filter((sample) => at - sample.at <= HISTORY_MS);
    if (this.#recent.length === 1) this.#samples.push({ at, figures: null });
    const statuses = nodes.flatMap(({ status }) => status ?? []);
    /** @param {'cpu_ms' | 'sent_bytes'} counter */
    const totalRate = (counter) => {
      const rates = nodes.flatMap(({ node }) => this.#rate(node, counter) ?? []);
      return rates.length ? sum(rates) : null;
    };
    const bytesPerMs = totalRate('sent_bytes');
    const figures = {
      players: sum(statuses.map(({ players }) => players)),
      rooms: sum(nodes.map(({ rooms }) => rooms)),
      lateness: Math.max(0, ...statuses.map((status) => status.tick_lateness_ms)),
      traffic: bytesPerMs && bytesPerMs * 1000,
      load: totalRate('cpu_ms'),
      queued: sum(statuses.map((status) => status.store_queued)),
    };
    this.#samples.push({ at, figures });
  }

  /** As last sampled. Null before the first sample. */
  get nodes() {
    return this.#recent.at(-1)?.nodes ?? null;
  }

  /** The time that a chart covers. It is short at first, so that there is soon something to see. */
  get span() {
    const to = this.#samples.at(-1)?.at ?? 0;
    return { from: Math.min(to - SHORTEST_SPAN_MS, this.#samples[0]?.at ?? to), to };
  }

  /** @type {(figure: Figure) => Point[]} */
  points(figure) {
    return this.#samples.map(({ at, figures }) => ({ at, value: figures?.[figure] ?? null }));
  }

  /**
   * In cores. Null until the node has answered twice.
   * @param {string} node
   */
  load(node) {
    return this.#rate(node, 'cpu_ms');
  }

  /**
   * A counter's growth for each millisecond of its node's own clock.
   * @type {(node: string, counter: 'cpu_ms' | 'sent_bytes') => number | null}
   */
  #rate(node, counter) {
    const statuses = this.#recent.map(({ nodes }) => nodes.find((each) => each.node === node)?.status);
    const newest = statuses.at(-1);
    if (!newest) return null;
    // A restart sets the counters and the uptime back.
    /** @param {NodeStatus | null | undefined} status */
    const isEarlier = (status) =>
      status && status.uptime_ms < newest.uptime_ms && status[counter] <= newest[counter];
    const oldest = statuses.find(isEarlier);
    return oldest ? (newest[counter] - oldest[counter]) / (newest.uptime_ms - oldest.uptime_ms) : null;
  }
}
