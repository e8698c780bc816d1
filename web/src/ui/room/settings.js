// The host's settings: the mode, the rotation, drop-in and the lock.

/** @import { RoomView, Send } from '../../../types/client' */
/** @import { ModeListing, Rotation } from '../../../types/wire' */

import { fetchModes, messageOf } from '../../api.js';
import { openDialog } from '../dialogs.js';
import { allOf, byId, fill, make, setVisible, toast } from '../dom.js';
import { askForSharedMode, defaultFirst, modeSummary } from '../modes.js';

/** @type {(view: RoomView, send: Send) => void} */
export function showSettings({ room, welcome, hosting, gathering }, send) {
  // A node of an older version numbers nobody, and has none of these.
  const offered = hosting && welcome.id != null;
  setVisible(byId('settings'), offered);
  for (const button of allOf('.change-mode')) {
    setVisible(button, offered && gathering);
    button.onclick = () => pickMode(room.mode ?? welcome.rules.name, send);
  }
  for (const choice of byId('rotation').querySelectorAll('input')) {
    const rotation = /** @type {Rotation} */ (choice.value);
    bind(choice, rotation === room.rotation, () => send({ type: 'set_rotation', rotation }));
  }
  const [dropIn, lock] = ['drop-in', 'lock'].map((id) => byId(id, HTMLInputElement));
  bind(dropIn, room.drop_in, () => send({ type: 'set_drop_in', allowed: dropIn.checked }));
  bind(lock, room.locked, () => send({ type: 'lock', locked: lock.checked }));
}

/** @type {(input: HTMLInputElement, checked: boolean | undefined, onchange: () => void) => void} */
function bind(input, checked, onchange) {
  Object.assign(input, { checked, onchange });
}

/** @type {(current: string, send: Send) => Promise<void>} */
async function pickMode(current, send) {
  const dialog = byId('mode-dialog', HTMLDialogElement);
  const choose = (/** @type {ModeListing} */ { name }) => {
    if (name !== current) send({ type: 'set_mode', mode: name });
    dialog.close();
  };
  byId('next-shared').onclick = () => askForSharedMode(choose);
  try {
    const buttons = defaultFirst(await fetchModes()).map((mode) => {
      const onclick = () => choose(mode);
      return make('button', { ariaPressed: String(mode.name === current), onclick }, ...modeSummary(mode));
    });
    fill(byId('next-modes'), buttons);
    openDialog(dialog);
  } catch (error) {
    toast(messageOf(error));
  }
}
