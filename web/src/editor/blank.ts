import type { Revision } from '../../types/editor';
import { EMPTY } from './grid.js';

/** The side of the square that the default arena leaves to paint. */
const SIDE = 14;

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
    levels: [{ name: 'Level 1', map: Array(SIDE).fill(EMPTY.repeat(SIDE)) }],
  };
  return { source: '', file, stale: 'source' };
}
