/** @import { Table } from '../../types/wire' */

import { socketEndpoint } from '../api.js';
import { Session } from '../net/session.js';
import { LiveView } from './live-view.js';
import { lobbyLine } from './lobbies.js';

/** @param {string} room */
export const spectate = (room) => new Session(socketEndpoint(), { name: '', room, spectate: true }, () => {});

/** Watches one of a tournament's tables at a time. */
export class LiveTable extends LiveView {
  constructor() {
    super(socketEndpoint(), lobbyLine);
  }

  /** @param {Table | null} [table] Without one, it stops watching. */
  watchTable(table) {
    this.watch(table?.room ?? null, table ? `Live · table ${table.table}` : '');
  }
}
