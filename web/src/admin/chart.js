/** @import { Point } from './plot.js' */

import { make, setText } from '../ui/dom.js';
import { PLOT_SIZE, plotPaths, scaleTop } from './plot.js';

/**
 * @typedef {object} ChartLook
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {number} least The lowest top of the scale, so that noise does not look like news.
 */

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function makeSvg(tag, attributes) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** One figure over time. It states the newest value, or the one under the pointer. */
export class Chart {
  #look;
  #value = make('b', '', '–');
  #note = make('small', '');
  #top = make('small', 'scale');
  #area = makeSvg('path', { class: 'area' });
  #line = makeSvg('path', { class: 'line' });
  #cursor = makeSvg('path', { class: 'cursor' });
  #plot = makeSvg('svg', { class: 'plot', role: 'img', preserveAspectRatio: 'none' });
  /** @type {Point[]} */
  #points = [];
  #span = { from: 0, to: 1 };
  /** How far across the plot the pointer is. @type {number | null} */
  #pointer = null;

  /** @param {ChartLook} look */
  constructor(look) {
    this.#look = look;
    this.#plot.setAttribute('viewBox', `0 0 ${PLOT_SIZE} ${PLOT_SIZE}`);
    this.#plot.append(this.#area, this.#line, this.#cursor);
    this.#plot.onpointermove = ({ clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      this.#readAt((clientX - left) / width);
    };
    this.#plot.onpointerleave = () => this.#readAt(null);
    const caption = make('figcaption', '', make('span', 'caption', look.title), this.#value, this.#note);
    this.element = make('figure', 'chart', caption, this.#top, this.#plot);
  }

  /** @type {(points: Point[], span: { from: number, to: number }) => void} */
  show(points, span) {
    [this.#points, this.#span] = [points, span];
    const { title, format, least } = this.#look;
    const top = scaleTop(points, least);
    const { line, area } = plotPaths(points, { ...span, top });
    this.#line.setAttribute('d', line);
    this.#area.setAttribute('d', area);
    setText(this.#top, format(top));
    this.#plot.ariaLabel = `${title}: at most ${format(Math.max(0, ...points.map(({ value }) => value ?? 0)))}`;
    this.#readAt(this.#pointer);
  }

  /** @param {number | null} share */
  #readAt(share) {
    this.#pointer = share;
    const { from, to } = this.#span;
    const wanted = from + (share ?? 1) * (to - from);
    const point = this.#points.find(({ at }) => at >= wanted) ?? this.#points.at(-1);
    const isPointedAt = point && share != null;
    setText(this.#value, point?.value == null ? '–' : this.#look.format(point.value));
    setText(this.#note, isPointedAt ? `${Math.round((to - point.at) / 1000)} s ago` : '');
    const x = isPointedAt && (PLOT_SIZE * (point.at - from)) / (to - from);
    this.#cursor.setAttribute('d', isPointedAt ? `M${x},0V${PLOT_SIZE}` : '');
  }
}
