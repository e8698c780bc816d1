// What the author paints with and on: the brushes, the symmetry, and the level that is shown.

import type { Cell, LegendEntry, ModeFile, Revision, Schema } from '../../types/editor';
import type { Draft } from './draft.js';
import {
  EMPTY,
  type Subject,
  type Symmetry,
  addLevel,
  asCampaign,
  fits,
  gridOf,
  imagesOf,
  legendOf,
  levelName,
  levelsOf,
  mapOf,
  measure,
  tileOfEntry,
} from './levels.js';
import { type Brush, GEM, GOLD, KEY, paint } from './painting.js';
import { isEqual, withValue } from './values.js';

export interface Tool {
  key?: string;
  name: string;
  hint: string;
  brush: Brush;
  /** What its picture shows. */
  entry?: LegendEntry;
}

const brick = (life: number): Tool => ({
  key: String(life),
  name: `Brick ${life}`,
  hint: life === 1 ? 'breaks at the first hit.' : `takes ${life} hits.`,
  brush: { symbol: String(life) },
  entry: { life },
});
const TOOLS: Tool[] = [
  ...[1, 2, 3, 5, 7].map(brick),
  { key: 'e', name: 'Erase', hint: 'empties a cell.', brush: { symbol: EMPTY } },
  { key: 'w', name: 'Wall', hint: 'never breaks.', brush: { symbol: '#' }, entry: { wall: true } },
  { key: 'k', name: 'Key', hint: 'break them all to open the gates.', brush: { kind: 'key' }, entry: KEY },
  {
    key: 'g',
    name: 'Gate',
    hint: 'solid until this level’s keys are broken.',
    brush: { kind: 'gate' },
    entry: { gate: 'keys' },
  },
  {
    key: 'x',
    name: 'Exit',
    hint: 'takes everyone to',
    brush: { kind: 'exit', to: 0 },
    entry: { exit: 'on' },
  },
  { key: 'j', name: 'Gem', hint: `pays ${GEM.points} points.`, brush: { kind: 'gem' }, entry: GEM },
  {
    key: 'o',
    name: 'Gold',
    hint: `takes ${GOLD.life} hits, and pays ${GOLD.points} points.`,
    brush: { kind: 'gold' },
    entry: GOLD,
  },
];
/** These have a key, and a button only once they are chosen. */
const OTHER_BRICKS = [4, 6, 8, 9].map(brick);

/** The side of the square that the default arena leaves to paint. */
const USUAL_SIDE = 14;

/** An empty board, with rules that make any drawing a lively match. */
export function blankRevision(): Revision {
  const file = {
    name: 'My board',
    bots: { fill: true },
    timer: { seconds: 120, per_level: true },
    balls: { return_speed_min: 340, return_speed_max: 520, speed_cap: 800 },
    paddle: { speed: 640 },
    smash: { speed: 800 },
    serves: {},
    pickups: {},
    power_ups: { wide: { weight: 2 }, shield: { weight: 1 } },
    levels: [{ name: 'Level 1', map: Array(USUAL_SIDE).fill(EMPTY.repeat(USUAL_SIDE)) }],
  };
  return { source: '', file, stale: 'source' };
}

/** The letter or digit that a shortcut goes by. On a layout that has no Latin letters, it is the key's place. */
export function shortcutOf({ key, code }: Pick<KeyboardEvent, 'key' | 'code'>) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const goesByPlace = code.startsWith('Digit') || /^[^ -~]$/u.test(key);
  return ((goesByPlace && place) || key).toLowerCase();
}

interface Choices {
  level: number;
  /** Its name. */
  tool: string;
  symmetry: Symmetry;
  /** The level that exits lead to. One past the last is a new one, and null is the next. */
  destination: number | null;
}

/** Holds the author's choices, and turns strokes into changes of the draft. */
export class Bench {
  readonly draft;
  readonly schema;
  #chosen: Choices = { level: 0, tool: TOOLS[0].name, symmetry: 'none', destination: null };
  #changed;

  constructor(draft: Draft, schema: Schema, changed: () => void) {
    this.draft = draft;
    this.schema = schema;
    this.#changed = changed;
  }

  choose(choices: Partial<Choices>) {
    this.#chosen = { ...this.#chosen, ...('level' in choices && { destination: null }), ...choices };
    this.#changed();
  }

  /** False if no brush has this key. */
  chooseByKey(key: string) {
    const tool = [...TOOLS, ...OTHER_BRICKS].find((each) => each.key === key);
    if (tool) this.choose({ tool: tool.name });
    return !!tool;
  }

  get subject(): Subject {
    const file = this.draft.revision.file ?? {};
    const level = Math.min(this.#chosen.level, levelsOf(file).length - 1);
    return { file, level, measures: measure(this.schema, file) };
  }

  get mostLevels() {
    return this.schema.properties?.levels.maxItems ?? Infinity;
  }

  get symmetry() {
    return this.#chosen.symmetry;
  }

  /** Those that have a button. They include one for each entry of the legend that no other paints. */
  get tools(): Tool[] {
    const { file, level } = this.subject;
    const own = Object.entries(legendOf(file, level))
      .filter(([, entry]) => !isStandard(file, entry))
      .map(([symbol, entry]) => {
        const hint = `from the legend: ${tileOfEntry(entry).text}.`;
        return { name: `Symbol ${symbol}`, hint, brush: { symbol }, entry };
      });
    return [...TOOLS, ...own, ...OTHER_BRICKS.filter(({ name }) => name === this.#chosen.tool)];
  }

  get tool() {
    return this.tools.find(({ name }) => name === this.#chosen.tool) ?? TOOLS[0];
  }

  /** The names of the places that an exit could lead to, by index. */
  get places() {
    const { file } = this.subject;
    const names = levelsOf(file).map((_, index) => levelName(file, index));
    return [...names, 'a new level'].slice(0, this.mostLevels);
  }

  get destination() {
    const [{ destination }, { level }, { length }] = [this.#chosen, this.subject, this.places];
    return destination != null && destination < length && destination !== level
      ? destination
      : (level + 1) % length;
  }

  /** The cells that a press on this one paints. */
  imagesOf(cell: Cell) {
    return imagesOf(cell, this.subject.measures.side, this.symmetry);
  }

  /** Calls with one `stroke` are one step to undo. */
  paint(cells: Cell[], stroke: object, erase = false) {
    const { file, level, measures } = this.subject;
    const { side } = measures;
    if (!fits(levelsOf(file)[level].map ?? [], side)) return;
    const { brush: chosen } = this.tool;
    const brush = erase ? { symbol: EMPTY } : 'to' in chosen ? { ...chosen, to: this.destination } : chosen;
    const before = 'to' in brush && brush.to === levelsOf(file).length ? addLevel(file, side) : file;
    const images = cells.flatMap((cell) => imagesOf(cell, side, this.symmetry));
    this.draft.setFile(paint(before, { level, side }, images, brush), stroke);
  }

  addLevel() {
    const { file, measures } = this.subject;
    this.draft.setFile(asCampaign(addLevel(file, measures.side)));
    this.choose({ level: levelsOf(file).length });
  }

  /** Cuts the level's map to the square that can be painted. */
  crop() {
    const { file, level, measures } = this.subject;
    const map = mapOf(gridOf(levelsOf(file)[level].map ?? [], measures.side));
    this.draft.setFile(withValue(file, ['levels', level, 'map'], map));
  }
}

function isStandard(file: ModeFile, entry: LegendEntry) {
  const opensByKeys = file.targets?.some(({ id, tag }) => id === entry.gate && tag === KEY.tag);
  const standard = [KEY, GEM, GOLD, { exit: entry.exit ?? '' }, opensByKeys && { gate: entry.gate ?? '' }];
  return standard.some((each) => isEqual(each, entry));
}
