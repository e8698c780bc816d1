/**
 * Which rows a list shows after a refresh. While it is `held` no row moves: one that has gone keeps its place, and a
 * new one waits. An empty list has nothing to hold.
 * @param {string[]} shown The keys on the screen.
 * @param {string[]} fresh The keys that the server now lists.
 * @param {boolean} held
 */
export function rowOrder(shown, fresh, held) {
  const keys = held && shown.length ? shown : fresh;
  return { keys, isBehind: keys.length !== fresh.length || keys.some((key, index) => key !== fresh[index]) };
}
