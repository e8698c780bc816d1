/** @import { Table, Tournament } from '../../types/wire' */

import { Refusal, messageOf, requestJson } from '../api.js';
import { isolated } from '../format.js';
import { redirect } from '../navigation.js';
import { ask } from '../ui/dialogs.js';
import { toast } from '../ui/dom.js';
import { apiPath, organiserAddress } from './addresses.js';
import { openCorrection } from './correction.js';
import { forgetHostKey } from './host-keys.js';

const UNAUTHORIZED = 401;

/** What an organiser can do. Whatever cannot be undone asks first, and a refusal is shown in the server's words. */
export class Commands {
  #code;
  #hostKey;
  #changed;

  /**
   * @param {string} code
   * @param {string} hostKey
   * @param {(tournament: Tournament) => void} changed
   */
  constructor(code, hostKey, changed) {
    this.#code = code;
    this.#hostKey = hostKey;
    this.#changed = changed;
  }

  start() {
    this.#run('start');
  }

  /** @param {boolean} held False also ends a break. */
  hold(held) {
    this.#run('hold', { held });
  }

  /** @type {(player: string, name: string) => Promise<void>} */
  async remove(player, name) {
    const text = 'They forfeit any match that they are in, and cannot enter again.';
    if (await ask({ title: `Remove ${isolated(name)}?`, text, yes: 'Remove' }))
      this.#run('remove', { player });
  }

  /** @type {(table: Table, round: number) => Promise<void>} */
  async playAgain({ table, finished }, round) {
    const text = `${finished ? 'Its result' : 'The match that is running'} is dropped, and its players are taken to a new match at once.`;
    if (await ask({ title: `Play table ${table} again?`, text, yes: 'Play again' }))
      this.#run('replay', { round, table });
  }

  /** @type {(table: Table, round: number, names: Map<string, string>) => void} */
  correct(table, round, names) {
    openCorrection(table, round, names, (places) =>
      this.#post('correct', { round, table: table.table, places }),
    );
  }

  async finish() {
    const text = 'The standings become final as they are. Matches that are running do not count.';
    if (await ask({ title: 'End the tournament now?', text, yes: 'End it' })) this.#run('finish');
  }

  /** @type {(action: string, body?: object) => void} */
  #run(action, body) {
    this.#post(action, body).catch((error) => {
      toast(messageOf(error));
      if (!(error instanceof Refusal && error.status === UNAUTHORIZED)) return;
      // The key came from a faulty link, and would keep out the right one.
      forgetHostKey(this.#code);
      redirect(organiserAddress(this.#code));
    });
  }

  /** @type {(action: string, body?: object) => Promise<void>} */
  async #post(action, body) {
    this.#changed(
      await requestJson(`${apiPath(this.#code)}/${action}`, { method: 'POST', key: this.#hostKey, body }),
    );
  }
}
