// Which targets are listed, and in what words. It does not touch the DOM.
// The server sends only a target's words, not its level or its gates, so keys are told by their words.

/** @import { CellKind, Grid, Progress, RulesSheet } from '../../types/wire' */

/** @typedef {Pick<RulesSheet, 'targets' | 'kinds' | 'levels'>} Rules */

const OPTIONAL_KEYS = /^Bonus: (.*\bkeys?\b.*)/i;

/** @param {CellKind} kind */
const isGate = ({ role }) => role === 'gate';

/**
 * Keys that open a gate are optional to the rules, but a player needs them to go on, so they are no bonus.
 * @param {Rules} rules
 */
export function targetWords({ targets, kinds }) {
  return kinds.some(isGate) ? targets.map((words) => words.replace(OPTIONAL_KEYS, '$1')) : targets;
}

/**
 * Makes a function that says of each target whether it matters now. In a mode of several levels, keys do so only
 * until they are broken, and on a board with a gate or a key.
 * @param {Rules} rules
 * @returns {(grid: Grid, progress: Progress[]) => boolean[]}
 */
export function targetFilter(rules) {
  const { targets, kinds, levels } = rules;
  const isKeys = targetWords(rules).map((words, index) => levels.length > 1 && words !== targets[index]);
  const locks = kinds.map((kind) => isGate(kind) || (kind.role === 'brick' && kind.label === 'key'));
  return ({ kind, life }, progress) => {
    const hasLock = isKeys.includes(true) && kind.some((each, cell) => life[cell] && locks[each]);
    return isKeys.map((keys, index) => !keys || (hasLock && !progress[index]?.done));
  };
}
