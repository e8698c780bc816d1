// Paints cells, with the legend entries and targets that they need, and finds the cells that a fault is about.

import type { Cell, Finding, LegendEntry, Level, ModeFile, Target } from '../../types/editor';
import {
  freeName,
  gridOf,
  isSameName,
  isUnpainted,
  legendEntries,
  legendOf,
  levelName,
  levelsOf,
  mapOf,
} from './levels.js';
import { isEqual, isWithin, keyOf } from './values.js';

/** A symbol as it is, or a kind of cell that is given a symbol. An exit leads to the level with the index `to`. */
export type Brush =
  { symbol: string } | { kind: 'key' | 'gate' | 'gem' | 'gold' } | { kind: 'exit'; to: number };

export const KEY = { tag: 'key' };
export const GEM = { tag: 'gem', points: 20 };
export const GOLD = { life: 3, tag: 'gold', points: 50 };

const USUAL_SYMBOLS = { key: 'K', gate: 'G', gem: '*', gold: '$', exit: '><^v' };
const SPARE_SYMBOLS = 'ABCDEFHIJLMNOPQRSTUVWXYZabcdefghijklmnopqrstuwxyz@%&+=~!?:;/|()[]{}';
const KEYS_TEXT = 'Break the keys to open the gate';

/** Returns the same file if every cell was so already. */
export function paint(
  file: ModeFile,
  { level: index, side }: { level: number; side: number },
  cells: Cell[],
  brush: Brush,
): ModeFile {
  const next = structuredClone({ ...file, levels: levelsOf(file) });
  const level = next.levels[index];
  const symbol = 'symbol' in brush ? brush.symbol : symbolFor(next, index, brush);
  const grid = gridOf(level.map ?? [], side);
  const covered = new Set(cells.map(([x, y]) => grid[y][x]));
  covered.delete(symbol);
  if (!covered.size) return file;
  for (const [x, y] of cells) grid[y][x] = symbol;
  level.map = mapOf(grid);
  for (const each of covered) if (!grid.flat().includes(each)) dropEntry(level, each);
  dropUnusedKeyTargets(next);
  return next;
}

function symbolFor(file: ModeFile, index: number, brush: Exclude<Brush, { symbol: string }>): string {
  const entry = entryFor(file, index, brush);
  const [level, legend] = [levelsOf(file)[index], legendOf(file, index)];
  const known = Object.keys(legend).find((symbol) => isEqual(legend[symbol], entry));
  if (known) return known;
  const isFree = (symbol: string) => !legend[symbol] && !level.map?.join('').includes(symbol);
  let symbol = [...USUAL_SYMBOLS[brush.kind], ...SPARE_SYMBOLS].find(isFree);
  for (let code = 'α'.charCodeAt(0); !symbol; code++) symbol = [String.fromCharCode(code)].find(isFree);
  level.legend = { ...level.legend, [symbol]: entry };
  return symbol;
}

function entryFor(file: ModeFile, index: number, brush: Exclude<Brush, { symbol: string }>): LegendEntry {
  if (brush.kind === 'exit') return { exit: writeName(file, brush.to) };
  if (brush.kind === 'gate') return { gate: keyTarget(file, index) };
  return { ...{ key: KEY, gem: GEM, gold: GOLD }[brush.kind] };
}

const writeName = (file: ModeFile, index: number): string =>
  (levelsOf(file)[index].name = levelName(file, index));

/** The id of the target that this level's keys meet. It is added if there is none. */
function keyTarget(file: ModeFile, index: number): string {
  const [level, targets] = [writeName(file, index), (file.targets ??= [])];
  const isHere = (target: Target) => !target.level || isSameName(target.level, level);
  const known = targets.find((target) => target.id && isSameName(target.tag, KEY.tag) && isHere(target));
  const ids = targets.map(({ id }) => id);
  const id = known?.id ?? freeName('keys', index + 1, ids);
  if (!known) targets.push({ id, type: 'break', tag: KEY.tag, level, optional: true, text: KEYS_TEXT });
  return id;
}

/** Drops an entry that a brush would write again. One that the author has shaped stays. */
function dropEntry(level: Level, symbol: string) {
  const entry = level.legend?.[symbol];
  if (!entry || !level.legend) return;
  const standard = [KEY, GEM, GOLD, { gate: entry.gate ?? '' }, { exit: entry.exit ?? '' }];
  if (standard.some((each) => isEqual(each, entry))) delete level.legend[symbol];
  if (!Object.keys(level.legend).length) delete level.legend;
}

function dropUnusedKeyTargets(file: ModeFile) {
  const used = legendEntries(file).flatMap(({ gate, until }) => [gate, until]);
  const isUnused = ({ id = '', text, optional }: Target) =>
    text === KEYS_TEXT && optional && !used.some((each) => isSameName(each, id));
  if (!file.targets?.some(isUnused)) return;
  file.targets = file.targets.filter((target) => !isUnused(target));
  if (!file.targets.length) delete file.targets;
}

const PAINT_A_KEY = 'This gate needs a key. Paint one, or erase the gate. Its target';

/** The level that a finding is about, if it is about one. */
export function levelOfFinding({ cells, key }: Finding): number | null {
  const index = cells[0]?.level ?? /^levels\[(\d+)\]/.exec(key)?.[1];
  return index == null ? null : Number(index);
}

/** Gives a finding about a legend entry the cells that use it, and one about a target the gates that wait for it. */
export function withCells(file: ModeFile, finding: Finding): Finding {
  if (finding.cells.length) return finding;
  const { key, message } = finding;
  const target = file.targets?.find((_, index) => isWithin(key, `targets[${index}]`));
  const cells = levelsOf(file).flatMap(({ map = [], legend = {} }, level) => {
    const entries = legendOf(file, level);
    const isMeant = (symbol: string) =>
      target?.id
        ? isSameName(entries[symbol]?.gate, target.id)
        : isWithin(key, keyOf(legend[symbol] ? ['levels', level, 'legend', symbol] : ['legend', symbol]));
    return map.flatMap((row, y) =>
      [...row].flatMap((symbol, x) => (isMeant(symbol) ? { level, row: y + 1, column: x + 1 } : [])),
    );
  });
  const lacksKey = cells.length && target?.tag === KEY.tag && key.endsWith('.tag');
  return { ...finding, cells, message: lacksKey ? `${PAINT_A_KEY} ${message}` : message };
}

/** A warning for each level with nothing on it, which the server's checker may allow. */
export const unpaintedLevels = (file: ModeFile): Finding[] =>
  levelsOf(file).flatMap((level, index) => {
    const message = `nothing is painted on \`${levelName(file, index)}\` yet`;
    return isUnpainted(level) ? { key: `levels[${index}].map`, line: 1, message, cells: [] } : [];
  });
