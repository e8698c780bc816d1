// The dialog that creates a room.

/** @import { RoomRequest } from '../../types/client' */
/** @import { ModeListing } from '../../types/wire' */

import { fetchModes, messageOf, requestJson } from '../api.js';
import { storedKey } from '../identity.js';
import { openDialog } from './dialogs.js';
import { byId, fill, make, setText } from './dom.js';
import { askForSharedMode, chooseCard, defaultFirst, modeSummary } from './modes.js';

const dialog = byId('create-dialog', HTMLDialogElement);
const form = byId('create-form', HTMLFormElement);

/** @param {(request: RoomRequest) => void} enter Called with the new room, unless the dialog was closed first. */
export async function openCreateRoom(enter) {
  form.onsubmit = (event) => {
    event.preventDefault();
    create(new FormData(form), enter);
  };
  setText(byId('create-error'), '');
  openDialog(dialog);
  const list = byId('modes');
  byId('create-shared').onclick = () => askForSharedMode((mode) => chooseCard(list, modeChoice(mode)));
  if (list.children.length) return;
  try {
    fill(list, defaultFirst(await fetchModes()).map(modeChoice));
  } catch (error) {
    setText(byId('create-error'), messageOf(error));
  }
}

/** @type {(choices: FormData, enter: (request: RoomRequest) => void) => Promise<void>} */
async function create(choices, enter) {
  const [bots, button] = [choices.get('bots'), byId('create', HTMLButtonElement)];
  const settings = {
    mode: choices.get('mode'),
    public: choices.get('privacy') === 'public',
    bots: !!bots,
    strength: bots || null,
  };
  button.disabled = true;
  try {
    const { code, host_key } = await requestJson('rooms', { method: 'POST', body: settings, key: storedKey() });
    if (dialog.open) enter({ room: code, host_key, spectate: choices.get('screen') === 'big' });
  } catch (error) {
    setText(byId('create-error'), messageOf(error));
  }
  button.disabled = false;
}

/** @param {ModeListing} mode */
function modeChoice(mode) {
  const onchange = () => (byId(mode.bots ? 'normal-bots' : 'no-bots', HTMLInputElement).checked = true);
  if (mode.default) onchange();
  const input = make('input', {
    type: 'radio',
    name: 'mode',
    value: mode.name,
    checked: mode.default,
    onchange,
  });
  return make('label', '', input, ...modeSummary(mode));
}
