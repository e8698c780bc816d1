// Adds, renames, moves and removes levels, with all that refers to them. It does not touch the DOM.
// Each function returns a new file.

import type { LegendEntry, Level, ModeFile } from '../../types/editor';
import { EMPTY } from './grid.js';

/** A file without levels has one generated board. */
export const levelsOf = (file: ModeFile): Level[] => (file.levels?.length ? file.levels : [{}]);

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
  for (const target of next.targets ?? []) {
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
