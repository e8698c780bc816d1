// What the symbols of a level stand for. It does not touch the DOM.

import type { LegendEntry, ModeFile, Tile } from '../../types/editor';
import { counted } from '../format.js';
import { EMPTY } from './grid.js';
import { levelsOf } from './levels.js';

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
