// Everything on the page that follows the room's state. The panel itself is the lobby, and later a dialog.

/** @import { RoomView, Send } from '../../../types/client' */

import { openDialog } from '../dialogs.js';
import { allOf, byId, setText, setVisible, toast } from '../dom.js';
import { colourSides } from '../side-colours.js';
import { showActions } from './actions.js';
import { showInvitation } from './invitation.js';
import { showPeople } from './people.js';
import { offerReport } from './report.js';
import { showSettings } from './settings.js';
import { settingsLine, watchingLine } from './status.js';
import { showTally } from './tally.js';

const dialog = byId('room-dialog', HTMLDialogElement);
dialog.addEventListener('close', () => dialog.open || byId('lobby').append(byId('room')));
for (const button of allOf('.open-room')) {
  button.onclick = () => {
    dialog.append(byId('room'));
    openDialog(dialog);
  };
}

/**
 * @param {RoomView} view
 * @param {Send} send
 * @param {boolean} spectating The page was opened to watch, and asks for no seat.
 */
export function showRoom(view, send, spectating) {
  const { welcome } = view;
  setText(byId('lobby-mode'), welcome.rules.name);
  setText(byId('lobby-aim'), welcome.rules.description);
  setText(byId('privacy'), settingsLine(view));
  for (const count of allOf('.watching')) setText(count, watchingLine(view));
  colourSides(byId('room'), welcome.rules);
  showInvitation(welcome.room);
  showActions(view, send, spectating);
  showPeople(view, send);
  showSettings(view, send);
  showTally(view);
  offerReport(view);
  showOwnName(view.self?.name ?? '', send);
}

/** @type {(name: string, send: Send) => void} */
function showOwnName(name, send) {
  const [form, field] = [byId('rename', HTMLFormElement), byId('new-name', HTMLInputElement)];
  setVisible(form, name);
  // Only a change of name resets the field, so that other news of the room does not undo the typing.
  if (field.defaultValue !== name) field.value = field.defaultValue = name;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (field.value === name) toast('That is your name already. Type a new one first.');
    else send({ type: 'rename', name: field.value });
  };
}
