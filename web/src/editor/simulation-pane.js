/** @import { Simulation } from '../../types/editor' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Draft } from './draft.js' */
/** @import { Subject } from './picture.js' */

import { contextOf } from '../draw/canvas.js';
import { counted, formatTime } from '../format.js';
import { fill, make, seatMark, setVisible } from '../ui/dom.js';
import { load, panel } from '../ui/page.js';
import { levelName, levelsOf } from './levels.js';
import { drawLevel } from './picture.js';
import { simulateMode } from './requests.js';

const SEAT_NAMES = ['Right', 'Top', 'Left', 'Bottom'];
const BARS = 12;
const HEAT_PIXELS = 720;

/** How bots' matches of the draft went: their length, who won, and where the balls were. */
export class SimulationPane {
  #players = make('select', { ariaLabel: 'Bots', onchange: () => this.run() });
  #outdated = make('p', 'none', 'The mode has changed since these matches.');
  #results = make('div', '');
  element = make(
    'div',
    { id: 'simulation', className: 'stack' },
    make('div', 'row wrap', this.#players, make('button', { onclick: () => this.run() }, 'Simulate again')),
    this.#outdated,
    this.#results,
  );
  /** The text that the results are of. @type {string | null} */
  #source = null;
  #draft;
  #playable;

  /**
   * @param {Draft} draft
   * @param {() => Promise<{ source: string, subject: Subject }>} playable Rejects if the draft has faults.
   */
  constructor(draft, playable) {
    this.#draft = draft;
    this.#playable = playable;
    const counts = [1, 2, 3, 4].map((count) => new Option(counted(count, 'bot'), String(count)));
    fill(this.#players, [new Option('Every seat', ''), ...counts]);
  }

  get isCurrent() {
    const { source, stale } = this.#draft.revision;
    return !stale && source === this.#source;
  }

  show() {
    setVisible(this.#outdated, this.#source != null && !this.isCurrent);
  }

  run() {
    this.#source = null;
    this.show();
    // A slower, earlier run fills an element that is no longer shown.
    const place = load(make('div', 'stack'), async () => {
      const { source, subject } = await this.#playable();
      const simulation = await simulateMode(source, this.#players.value);
      if (place.isConnected) this.#source = source;
      this.show();
      return report(simulation, subject);
    });
    fill(this.#results, [place]);
  }
}

/** @type {(simulation: Simulation, subject: Subject) => Child[]} */
function report(simulation, subject) {
  const { matches, players, seconds, unfinished, won, endings, seats, heat, warnings } = simulation;
  const facts = [
    `${counted(matches, 'match', 'matches')} with ${counted(players, 'bot')}`,
    ...endings.map((ending) => `${ending.matches} of them ended with “${ending.reason}”`),
    unfinished && `${unfinished} of them went on too long, and the simulation stopped there`,
  ];
  const shares =
    won == null
      ? seats.map(({ seat, share }) => shareRow(share, `seat-${seat}`, seatMark(seat), SEAT_NAMES[seat]))
      : [shareRow(won / (matches - unfinished || 1), '', 'The team')];
  const maps = heat.filter(({ level }) => level < levelsOf(subject.file).length);
  return [
    ...warnings.map(({ message }) => make('p', { role: 'alert' }, message)),
    panel(
      'Length of a match',
      make('p', '', make('b', { id: 'median' }, formatTime(seconds.median)), ' is the median'),
      histogram(simulation),
      make('ul', '', ...facts.map((fact) => !!fact && make('li', '', make('small', '', fact)))),
    ),
    panel('Share of wins', make('ul', 'shares', ...shares)),
    panel(
      'Where the balls went',
      make('div', 'heat', ...maps.map(({ level, counts }) => heatMap({ ...subject, level }, counts))),
    ),
  ];
}

/** @type {(share: number, className: string, ...label: Child[]) => HTMLElement} */
function shareRow(share, className, ...label) {
  const bar = make('i', 'share');
  bar.style.setProperty('--share', String(share));
  return make('li', className, make('span', '', ...label), bar, make('b', '', `${Math.round(share * 100)}%`));
}

/** @param {Simulation} simulation */
function histogram({ lengths, seconds: { shortest, longest } }) {
  const counts = Array(BARS).fill(0);
  for (const length of lengths)
    counts[Math.max(0, Math.round(((length - shortest) / (longest - shortest || 1)) * (BARS - 1)))]++;
  const bars = counts.map((count) => {
    const bar = make('i', '');
    bar.style.setProperty('--share', String(count / Math.max(...counts)));
    return bar;
  });
  const ends = make(
    'small',
    'ends',
    make('span', '', `shortest ${formatTime(shortest)}`),
    make('span', '', `longest ${formatTime(longest)}`),
  );
  return make('div', '', make('div', { className: 'histogram', ariaHidden: 'true' }, ...bars), ends);
}

/** @type {(subject: Subject, counts: number[]) => HTMLElement} */
function heatMap(subject, counts) {
  const name = levelName(subject.file, subject.level);
  const canvas = make('canvas', { role: 'img', ariaLabel: `${name}, redder where balls were more often` });
  const [camera, ctx, most] = [
    drawLevel(canvas, subject, HEAT_PIXELS),
    contextOf(canvas),
    Math.max(...counts),
  ];
  counts.forEach((count, cell) => {
    const [share, [left, top, width, height]] = [count / (most || 1), camera.cellBox(cell)];
    ctx.fillStyle = `hsl(${48 - 44 * share} 100% 52% / ${0.85 * share ** 1.3})`;
    ctx.fillRect(left, top, width, height);
  });
  return make(
    'figure',
    '',
    canvas,
    make('figcaption', '', make('small', '', most ? name : `${name}: never reached`)),
  );
}
