// Where on the board a fault or a warning lies. It does not touch the DOM.

import type { Finding, ModeFile } from '../../types/editor';
import { isSameName, isUnpainted, levelName, levelsOf } from './levels.js';
import { KEY } from './painting.js';
import { isWithin, keyOf } from './paths.js';
import { legendOf } from './tiles.js';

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
