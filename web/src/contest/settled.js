import { requestJson } from '../api.js';

const FIRST_WAIT_MS = 300;
/** With waits that double, about 20 s in all. */
const MOST_TRIES = 7;

/**
 * Asks the API until it has counted a match that has just ended. It throws if that takes too long.
 * @template Answer
 * @param {string} path
 * @param {(answer: Answer) => boolean} isSettled
 * @param {string | null} [key]
 * @returns {Promise<Answer>}
 */
export async function requestSettled(path, isSettled, key) {
  for (let tries = 1; ; tries++) {
    // The server may be restarting, or this node may not know the match yet.
    const answer = await requestJson(path, { key }).catch((error) =>
      tries < MOST_TRIES ? null : Promise.reject(error),
    );
    if (answer && isSettled(answer)) return answer;
    if (tries === MOST_TRIES) throw new Error('The match is still being counted.');
    await new Promise((resolve) => setTimeout(resolve, FIRST_WAIT_MS * 2 ** (tries - 1)));
  }
}
