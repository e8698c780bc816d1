// A mode file's levels: their names and order, the square of cells that can be painted, and what its symbols stand for.
// No function changes the file that it is given.

import type { Cell, LegendEntry, Level, ModeFile, Schema, Tile } from '../../types/editor';
import { counted } from '../format.js';
import { valueAt } from './values.js';

/** A file without levels has one generated board. */
export const levelsOf = (file: ModeFile): Level[] => (file.levels?.length ? file.levels : [{}]);

/** In a journey, the number of the board that this level is a part of. */
export const boardOf = (file: ModeFile, level: number) =>
  file.journey
    ? levelsOf(file).filter((each, index) => index <= level && !each.same_board).length
    : undefined;

/** A level without a map is generated, so it is not. */
export const isUnpainted = ({ map }: Level): boolean => !!map?.every((row) => /^\.*$/.test(row));

/** The name that exits and targets call a level by, written or not. */
export function levelName(file: ModeFile, index: number): string {
  const levels = levelsOf(file);
  return levels[index].name ?? (levels.length === 1 ? 'board' : `level ${index + 1}`);
}

/** Names match in any letter case, and a space, a dash and an underscore are the same. */
export function isSameName(a: string | undefined, b: string): boolean {
  const plain = (name: string) => name.trim().toLowerCase().replace(/[- ]/g, '_');
  return a != null && plain(a) === plain(b);
}

/** The first of `stem N`, counting up from `number`, that is not taken. */
export function freeName(stem: string, number: number, taken: (string | undefined)[]): string {
  const name = `${stem} ${number}`;
  return taken.some((each) => isSameName(each, name)) ? freeName(stem, number + 1, taken) : name;
}

/** A copy to change in place. Every level's name is written, since one that is not changes with the level's place. */
export function namedCopy(file: ModeFile): ModeFile & { levels: Level[] } {
  const levels = levelsOf(file).map((level, index) => ({ name: levelName(file, index), ...level }));
  return structuredClone({ ...file, levels });
}

export const legendEntries = (file: ModeFile): LegendEntry[] =>
  [file, ...levelsOf(file)].flatMap(({ legend }) => Object.values(legend ?? {}));

/** Adds an empty level at the end. */
export function addLevel(file: ModeFile, side: number): ModeFile {
  const next = namedCopy(file);
  const names = next.levels.map(({ name }) => name);
  next.levels.push({
    name: freeName('Level', names.length + 1, names),
    map: Array(side).fill(EMPTY.repeat(side)),
  });
  return next;
}

/** Makes clearing a level lead to the next, unless exits lead between them or the author has said otherwise. */
export const asCampaign = (file: ModeFile): ModeFile =>
  legendEntries(file).some(({ exit }) => exit) ? file : { campaign: true, ...file };

export function renameLevel(file: ModeFile, index: number, name: string): ModeFile {
  const next = namedCopy(file);
  const renamed = (each: string) => (isSameName(each, levelName(file, index)) ? name : each);
  next.levels[index].name = name;
  for (const entry of legendEntries(next)) entry.exit &&= renamed(entry.exit);
  for (const target of [next, ...next.levels.map(({ rules }) => rules)].flatMap((it) => it?.targets ?? [])) {
    target.level &&= renamed(target.level);
    target.levels &&= target.levels.map(renamed);
  }
  return next;
}

export function moveLevel(file: ModeFile, from: number, to: number): ModeFile {
  const next = namedCopy(file);
  next.levels.splice(to, 0, ...next.levels.splice(from, 1));
  return next;
}

/** Removes a level, the targets that are about it alone, and the exits that lead to it. */
export function removeLevel(file: ModeFile, index: number): ModeFile {
  const next = namedCopy(file);
  const isGone = (name: string | undefined) => isSameName(name, levelName(file, index));
  next.levels.splice(index, 1);
  for (const target of next.targets ?? []) target.levels &&= target.levels.filter((name) => !isGone(name));
  next.targets &&= next.targets.filter(({ level, levels }) => !isGone(level) && levels?.length !== 0);
  for (const level of next.levels) {
    const legend = { ...next.legend, ...level.legend };
    const kept = (symbol: string) => (isGone(legend[symbol]?.exit) ? EMPTY : symbol);
    level.map &&= level.map.map((row) => [...row].map(kept).join(''));
  }
  for (const { legend = {} } of [next, ...next.levels]) {
    for (const [symbol, { exit }] of Object.entries(legend)) if (isGone(exit)) delete legend[symbol];
  }
  return next;
}

export const EMPTY = '.';

export type Symmetry = 'none' | 'mirror' | 'four' | 'eight';

/** One level of a file, with all that it takes to draw it. */
export interface Subject {
  file: ModeFile;
  level: number;
  measures: ReturnType<typeof measure>;
}

/**
 * The sizes that a file gives its arena. `side` is that of the square that leaves a ball room to pass a paddle.
 * A value out of range counts as the nearest one in range, so a draft with faults can still be drawn.
 */
export function measure(schema: Schema, file: ModeFile) {
  const setting = (table: string, key: string): number => {
    const {
      minimum,
      maximum,
      default: usual = 0,
    } = valueAt(schema, ['properties', table, 'properties', key]) as Required<Schema> & { default?: number };
    const written = valueAt(file, [table, key]);
    return typeof written === 'number' ? Math.min(maximum, Math.max(minimum, written)) : usual;
  };
  const [cells, cell] = [Math.round(setting('arena', 'cells')), setting('arena', 'cell_size')];
  const depth = setting('paddle', 'depth');
  const clearance = Math.floor((depth + 2 * setting('balls', 'radius_cap')) / cell) + 1;
  const margin = Math.min(clearance, Math.floor((cells - 1) / 2));
  const corner = setting('arena', 'corner');
  return {
    arena: { cells, cell, size: cells * cell, unit: 1, paddle_depth: depth, corner },
    paddleLength: setting('paddle', 'length'),
    margin,
    side: cells - 2 * margin,
  };
}

/** Where a map's first cell lies in the square. The game centres a map, and rounds towards the top left. */
export function originOf(map: string[], side: number): Cell {
  return [Math.floor((side - [...(map[0] ?? '')].length) / 2), Math.floor((side - map.length) / 2)];
}

export const fits = (map: string[], side: number): boolean =>
  originOf(map, side).every((offset) => offset >= 0);

/** The square's symbols, by row. What lies outside it is left out. */
export function gridOf(map: string[], side: number): string[][] {
  const [left, top] = originOf(map, side);
  const rows = map.map((row) => [...row]);
  return Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => rows[y - top]?.[x - left] ?? EMPTY),
  );
}

export const mapOf = (grid: string[][]) => grid.map((row) => row.join(''));

/** A cell and its images across the upright middle line, then the level one, and then the diagonals. */
export function imagesOf([x, y]: Cell, side: number, symmetry: Symmetry): Cell[] {
  const last = side - 1;
  const four: Cell[] = [
    [x, y],
    [last - x, y],
    [x, last - y],
    [last - x, last - y],
  ];
  const turned = four.map(([across, down]) => [down, across] as Cell);
  return [...four, ...turned].slice(0, { none: 1, mirror: 2, four: 4, eight: 8 }[symmetry]);
}

/** The cells of a straight line, with both ends, so that a quick drag leaves no gaps. */
export function lineBetween([fromX, fromY]: Cell, [toX, toY]: Cell): Cell[] {
  const steps = Math.max(Math.abs(toX - fromX), Math.abs(toY - fromY));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const share = steps ? step / steps : 0;
    return [Math.round(fromX + (toX - fromX) * share), Math.round(fromY + (toY - fromY) * share)];
  });
}

/** The entries that a level's map may use. */
export const legendOf = (file: ModeFile, level: number): Record<string, LegendEntry> => ({
  ...file.legend,
  ...levelsOf(file)[level].legend,
});

export function tileOfEntry({ life = 1, tag, wall, gate, exit }: LegendEntry): Tile {
  if (gate) return { role: 'gate', life: 1, text: `gate for ${gate}${exit ? `, then exit to ${exit}` : ''}` };
  if (exit) return { role: 'exit', life: 1, label: exit, text: `exit to ${exit}` };
  if (wall) return { role: 'wall', life: 1, text: 'wall' };
  return {
    role: 'brick',
    life: Math.max(1, life),
    label: tag,
    text: `${tag ?? 'brick'}, ${counted(life, 'hit')}`,
  };
}

/** Null for an empty cell. */
export function tileOf(legend: Record<string, LegendEntry>, symbol: string): Tile | null {
  if (legend[symbol] && symbol !== EMPTY) return tileOfEntry(legend[symbol]);
  if (symbol === EMPTY || symbol === '0') return null;
  if (symbol === '#') return tileOfEntry({ wall: true });
  if (/^[1-9]$/.test(symbol)) return tileOfEntry({ life: Number(symbol) });
  return { role: 'brick', life: 1, label: '?', text: `unknown symbol ${symbol}` };
}
