/** @import { LegendEntry, ModeFile } from '../../types/editor' */
/** @import { Symmetry } from './grid.js' */
/** @import { Brush } from './painting.js' */

import { fill, icon, make, setText, setVisible } from '../ui/dom.js';
import { EMPTY } from './grid.js';
import { levelName, levelsOf } from './levels.js';
import { GEM, GOLD, KEY } from './painting.js';
import { isEqual } from './paths.js';
import { tilePicture } from './picture.js';
import { legendOf, tileOfEntry } from './tiles.js';

/** @typedef {{ key?: string, name: string, hint: string, brush: Brush, entry?: LegendEntry }} Tool */

const ERASER = 'M9 20h11M9 20l-5-5L14 5l7 7-8 8M8.5 10.5l7 7';
/** @type {(life: number) => Tool} */
const brick = (life) => ({
  key: String(life),
  name: `Brick ${life}`,
  hint: life === 1 ? 'Breaks at the first hit.' : `Takes ${life} hits.`,
  brush: { symbol: String(life) },
  entry: { life },
});
/** @type {Tool[]} */
const TOOLS = [
  ...[1, 2, 3, 5, 7].map(brick),
  { key: 'e', name: 'Erase', hint: 'Empties a cell.', brush: { symbol: EMPTY } },
  { key: 'w', name: 'Wall', hint: 'Never breaks.', brush: { symbol: '#' }, entry: { wall: true } },
  { key: 'k', name: 'Key', hint: 'Break them all to open the gates.', brush: { kind: 'key' }, entry: KEY },
  {
    key: 'g',
    name: 'Gate',
    hint: 'Solid until this level’s keys are broken.',
    brush: { kind: 'gate' },
    entry: { gate: 'keys' },
  },
  {
    key: 'x',
    name: 'Exit',
    hint: 'Takes everyone to',
    brush: { kind: 'exit', to: 0 },
    entry: { exit: 'on' },
  },
  { key: 'j', name: 'Gem', hint: `Pays ${GEM.points} points.`, brush: { kind: 'gem' }, entry: GEM },
  {
    key: 'o',
    name: 'Gold',
    hint: `Takes ${GOLD.life} hits, and pays ${GOLD.points} points.`,
    brush: { kind: 'gold' },
    entry: GOLD,
  },
];
/** These have a key, and a button only once they are chosen. */
const OTHER_BRICKS = [4, 6, 8, 9].map(brick);
const SYMMETRIES = [
  ['none', 'Free', 'M4 17c5-14 6 6 16-10'],
  ['mirror', 'Mirror', 'M12 3v18M8 8l-5 8h5zM16 8l5 8h-5z'],
  ['four', 'Four-way', 'M12 3v18M3 12h18M6 6h.1M18 6h.1M6 18h.1M18 18h.1'],
  ['eight', 'Eight-way', 'M12 3v18M3 12h18M5.5 5.5l13 13M18.5 5.5l-13 13'],
];

/** The choice of what to paint with, and with which symmetry. */
export class Toolbox {
  /** @type {Symmetry} */
  symmetry = 'none';
  #tool = TOOLS[0];
  /** One for each entry of the level's legend that no other tool paints. @type {Tool[]} */
  #ownTools = [];
  #brushes = make('div', { id: 'brushes', className: 'choices', role: 'radiogroup', ariaLabel: 'Brush' });
  #hint = make('span', '');
  #destination = make('select', { ariaLabel: 'Where the exit leads' });
  #shown = '';
  element = make(
    'div',
    { id: 'toolbox' },
    this.#brushes,
    make('p', { id: 'brush-hint' }, this.#hint, this.#destination),
    make(
      'div',
      { id: 'symmetry', className: 'choices', role: 'radiogroup', ariaLabel: 'Symmetry' },
      ...SYMMETRIES.map(([value, name, outline], index) => {
        const onchange = () => (this.symmetry = /** @type {Symmetry} */ (value));
        const input = make('input', { type: 'radio', name: 'symmetry', value, checked: !index, onchange });
        return make('label', '', icon(outline), name, input);
      }),
    ),
  );

  /** An exit's `to` is past the last level if it is to lead to a new one. @returns {Brush} */
  get brush() {
    const { brush } = this.#tool;
    return 'to' in brush ? { ...brush, to: Number(this.#destination.value) } : brush;
  }

  /**
   * False if no brush has this key.
   * @param {string} key
   */
  choose(key) {
    const tool = [...TOOLS, ...OTHER_BRICKS].find((each) => each.key === key.toLowerCase());
    if (tool) this.#select(tool, true);
    return !!tool;
  }

  /** @type {(file: ModeFile, level: number, mostLevels: number) => void} */
  show(file, level, mostLevels) {
    const names = levelsOf(file).map((_, index) => levelName(file, index));
    const own = Object.entries(legendOf(file, level)).filter(([, entry]) => !isStandard(file, entry));
    const shown = JSON.stringify([names, level, own]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#ownTools = own.map(([symbol, entry]) => {
      const hint = `From the legend: ${tileOfEntry(entry).text}.`;
      return { name: `Symbol ${symbol}`, hint, brush: { symbol }, entry };
    });
    const places = [...names, 'a new level'].slice(0, mostLevels);
    const options = places.map((name, index) => index !== level && new Option(name, String(index)));
    fill(this.#destination, options);
    this.#destination.value = String((level + 1) % places.length);
    const same = [...TOOLS, ...OTHER_BRICKS, ...this.#ownTools].find(({ name }) => name === this.#tool.name);
    this.#select(same ?? TOOLS[0], true);
  }

  /** @type {(tool: Tool, redraw?: boolean) => void} */
  #select(tool, redraw) {
    this.#tool = tool;
    setText(this.#hint, `${tool.name}: ${tool.hint[0].toLowerCase()}${tool.hint.slice(1)}`);
    setVisible(this.#destination, 'to' in tool.brush);
    if (!redraw) return;
    const buttons = [...new Set([...TOOLS, ...this.#ownTools, tool])].map((each) => this.#button(each));
    fill(this.#brushes, buttons);
  }

  /** @param {Tool} tool */
  #button(tool) {
    const { name, key, entry } = tool;
    const [checked, onchange] = [tool === this.#tool, () => this.#select(tool)];
    return make(
      'label',
      { title: key ? `${name} (${key.toUpperCase()})` : name },
      entry ? tilePicture(tileOfEntry(entry)) : icon(ERASER),
      make('span', { ariaHidden: 'true' }, key ? name.split(' ')[0] : name.split(' ')[1]),
      make('input', { type: 'radio', name: 'brush', ariaLabel: name, checked, onchange }),
    );
  }
}

/** @type {(file: ModeFile, entry: LegendEntry) => boolean} */
function isStandard(file, entry) {
  const opensByKeys = file.targets?.some(({ id, tag }) => id === entry.gate && tag === KEY.tag);
  const standard = [KEY, GEM, GOLD, { exit: entry.exit ?? '' }, opensByKeys && { gate: entry.gate ?? '' }];
  return standard.some((each) => isEqual(each, entry));
}
