// The console's arithmetic and wording. It does not touch the DOM.

import type { AuditEntry, Ban, Node as ClusterNode, NodeStatus } from '../../types/wire';
import { counted, formatScore } from '../format.js';
import { distinctNames, marked } from '../names.js';

const BYTE_UNITS = ['B', 'kB', 'MB', 'GB'];

const threeDigits = (value: number) => String(Number(value.toPrecision(3)));

export const formatCount = (value: number) => formatScore(Math.round(value));

export const formatMs = (ms: number) => `${ms < 10 ? Number(ms.toFixed(1)) : formatCount(ms)} ms`;

export const formatLoad = (cores: number) => `${cores.toFixed(2)} cores`;

export function formatTraffic(bytesPerSecond: number) {
  const rounded = Number(threeDigits(Math.round(bytesPerSecond)));
  const unit = Math.min(Math.floor(Math.log10(rounded || 1) / 3), BYTE_UNITS.length - 1);
  return `${threeDigits(rounded / 1000 ** unit)} ${BYTE_UNITS[unit]}/s`;
}

/** @param ms Since 1970. */
export function formatMoment(ms: number) {
  return new Date(ms).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });
}

/** In its two largest units, but with seconds only under a minute. */
export function formatSpan(seconds: number) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return `${Math.max(0, Math.floor(seconds))} s`;
  const [days, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60) % 24];
  const parts = [days && `${days} d`, hours && `${hours} h`, !days && minutes % 60 && `${minutes % 60} min`];
  return parts.filter(Boolean).join(' ');
}

export type Figure = 'players' | 'rooms' | 'lateness' | 'traffic' | 'load' | 'queued';

export const HISTORY_MS = 180_000;
const SHORTEST_SPAN_MS = 20_000;
/** Rates are taken over this long, since rooms report their traffic in steps. A longer silence is a gap. */
const RATE_WINDOW_MS = 6500;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The cluster's figures over the last minutes. The server keeps none, so they begin when the console opens. */
export class History {
  /** The samples that rates are taken from, the newest last. */
  #recent: { at: number; nodes: ClusterNode[] }[] = [];
  /** `figures` is null in a gap. */
  #samples: { at: number; figures: Record<Figure, number | null> | null }[] = [];

  add(nodes: ClusterNode[], at: number) {
    this.#recent = [...this.#recent.filter((sample) => at - sample.at <= RATE_WINDOW_MS), { at, nodes }];
    this.#samples = this.#samples.filter((sample) => at - sample.at <= HISTORY_MS);
    if (this.#recent.length === 1) this.#samples.push({ at, figures: null });
    const statuses = nodes.flatMap(({ status }) => status ?? []);
    const totalRate = (counter: 'cpu_ms' | 'sent_bytes') => {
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

  points(figure: Figure): Point[] {
    return this.#samples.map(({ at, figures }) => ({ at, value: figures?.[figure] ?? null }));
  }

  /** In cores. Null until the node has answered twice. */
  load(node: string) {
    return this.#rate(node, 'cpu_ms');
  }

  /** A counter's growth for each millisecond of its node's own clock. */
  #rate(node: string, counter: 'cpu_ms' | 'sent_bytes'): number | null {
    const statuses = this.#recent.map(({ nodes }) => nodes.find((each) => each.node === node)?.status);
    const newest = statuses.at(-1);
    if (!newest) return null;
    // A restart sets the counters and the uptime back.
    const isEarlier = (status: NodeStatus | null | undefined) =>
      status && status.uptime_ms < newest.uptime_ms && status[counter] <= newest[counter];
    const oldest = statuses.find(isEarlier);
    return oldest ? (newest[counter] - oldest[counter]) / (newest.uptime_ms - oldest.uptime_ms) : null;
  }
}

/** A null value is a gap in the line. */
export type Point = { at: number; value: number | null };

/** The chart is drawn in a square of this side, and stretched. */
export const PLOT_SIZE = 1000;

/** The top of the scale: the least round number that holds every value, and no less than `least`. */
export function scaleTop(points: Point[], least: number): number {
  const highest = Math.max(least, ...points.map(({ value }) => value ?? 0));
  const power = 10 ** Math.floor(Math.log10(highest));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= highest) ?? 10);
}

/**
 * SVG paths of the line, and of the area under it.
 * @param points In order of time.
 */
export function plotPaths(points: Point[], { from, to, top }: { from: number; to: number; top: number }) {
  const runs: number[][][] = [[]];
  for (const { at, value } of points) {
    if (value == null) runs.push([]);
    else
      runs.at(-1)?.push([(at - from) / (to - from), 1 - value / top].map((it) => Math.round(it * PLOT_SIZE)));
  }
  const drawn = runs.filter(({ length }) => length);
  return {
    // The step of nothing gives a lone point its round cap.
    line: drawn.map((run) => `M${run.join('L')}h0`).join(''),
    area: drawn.map((run) => `M${run[0][0]},${PLOT_SIZE}L${run.join('L')}V${PLOT_SIZE}`).join(''),
  };
}

/**
 * Which rows a list shows after a refresh. While it is `held` no row moves: one that has gone keeps its place, and a
 * new one waits. An empty list has nothing to hold.
 * @param shown The keys on the screen.
 * @param fresh The keys that the server now lists.
 */
export function rowOrder(shown: string[], fresh: string[], held: boolean) {
  const keys = held && shown.length ? shown : fresh;
  return { keys, isBehind: keys.length !== fresh.length || keys.some((key, index) => key !== fresh[index]) };
}

/** Gives each of a room's people a `label`. Equal names are numbered in the order of arrival, as in the game. */
export function withLabels<Person extends { id: number; name: string }>(people: Person[]) {
  const arrivals = [...people].sort((a, b) => a.id - b.id);
  const labels = distinctNames(arrivals.map((person) => marked(person) || null));
  return people.map((person) => ({ ...person, label: labels[arrivals.indexOf(person)] ?? '' }));
}

/** How the server names the target of each action: a name that may be absent, an id, and then any text. */
const TARGETS = [
  ['player', /_name$|ban$/, /^(?:(?<name>.*) \()?(?<id>[0-9a-f]{24})\)?(?<rest>$|, for .*| and .*)/],
  ['mode', /mode/, /^(?<name>.*) \((?<id>[0-9a-f]{20})\)$/],
  ['match', /score/, /^(?<name>seat \d) of (?<id>[0-9a-f]{32})$/],
] as const;

/** Whom or what an entry of the audit log is about. `rest` is the part of its target that names neither. */
export function auditTarget({ action, target }: Pick<AuditEntry, 'action' | 'target'>) {
  const [kind, , pattern] = TARGETS.find(([, actions]) => actions.test(action)) ?? [];
  const parts = pattern?.exec(target)?.groups;
  return parts ? { kind, id: parts.id, name: parts.name, rest: parts.rest } : { id: '', rest: target };
}

/** What lifting this ban does. Nobody knows which address a player will come from, so that is never promised. */
export function afterLifting({ player, address, others }: Pick<Ban, 'player' | 'address' | 'others'>) {
  if (others) return `${counted(others, 'other ban')} of the same player or address will still hold.`;
  if (!player)
    return 'Whoever is at this address can play again at once, unless they are banned by their id.';
  return `They can play again at once, unless they come from ${address ? 'another' : 'an'} address that is banned.`;
}
