// Keeps the address bar on the room, and catches the browser's Back so that it can be asked about.

import { ask } from '../ui/dialogs.js';
import { byId } from '../ui/dom.js';

const IN_ROOM = 'in room';

/**
 * Shows the room's address in a history entry of its own. The entry before it is then always this page's, even
 * after a link from elsewhere, so Back fires `popstate` instead of unloading the page.
 * @param {string} search Such as `?room=CODE`.
 */
export function showRoomAddress(search) {
  if (history.state === IN_ROOM) {
    if (location.search !== search) history.replaceState(IN_ROOM, '', search);
    return;
  }
  if (location.search) history.replaceState(null, '', search);
  history.pushState(IN_ROOM, '', search);
}

/**
 * Undoes a Back, and leaves the room only if the player says so.
 * @param {string} search The room's address.
 * @param {string} loss What leaving gives up, as a sentence.
 */
export async function askBeforeLeaving(search, loss) {
  showRoomAddress(search);
  if (await ask({ title: 'Leave the room?', text: loss, yes: 'Leave', no: 'Stay' })) byId('leave').click();
}
