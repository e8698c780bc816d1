/** @type {Promise<WakeLockSentinel | null> | undefined} */
let lock;

/**
 * Keeps the screen on, where the browser allows that. Hiding the tab ends it, so ask again when it is back.
 * @param {boolean} wanted
 */
export function keepAwake(wanted) {
  lock?.then((held) => held?.release());
  lock = wanted ? navigator.wakeLock?.request('screen').catch(() => null) : undefined;
}
