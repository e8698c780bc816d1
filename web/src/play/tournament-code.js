import { socketEndpoint } from '../api.js';
import { Connection } from '../net/connection.js';

/**
 * Whether a code is a tournament's. Those look like a room's, and are typed into the same field.
 * @param {string} code
 * @returns {Promise<boolean>}
 */
export function isTournament(code) {
  return new Promise((resolve) => {
    const connection = new Connection(
      socketEndpoint(),
      { name: '', tournament: code, spectate: true },
      {
        message({ type }) {
          connection.close();
          resolve(type === 'tournament');
        },
        failed: () => resolve(false),
      },
    );
  });
}
