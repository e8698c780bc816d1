/** @import { Table } from '../../types/wire' */

import { socketEndpoint } from '../api.js';
import { LiveView } from '../play/live-view.js';

/** Watches one of a tournament's tables at a time. */
export class LiveTable extends LiveView {
  constructor() {
    super(socketEndpoint());
  }

  /** @param {Table | null} [table] Without one, it stops watching. */
  watchTable(table) {
    this.watch(table?.room ?? null, table ? `Live · table ${table.table}` : '');
  }
}
