// The dialog in which an organiser sets a table's places.

/** @import { Table } from '../../types/wire' */

import { messageOf } from '../api.js';
import { nameText } from '../contest/ranking.js';
import { ordinal } from '../format.js';
import { openDialog } from '../ui/dialogs.js';
import { fill, make, setText } from '../ui/dom.js';

/** @typedef {Record<string, number | null>} Places By player. Null is a forfeit. */

const FORFEIT = 'forfeit';

const dialog = make('dialog', { id: 'correction' });
dialog.setAttribute('aria-labelledby', 'correction-title');
document.body.append(dialog);

/**
 * @param {Table} table
 * @param {number} round
 * @param {Map<string, string>} names
 * @param {(places: Places) => Promise<void>} save If it fails, the dialog stays open and says why.
 */
export function openCorrection({ table, players, results, finished }, round, names, save) {
  const error = make('p', { role: 'alert' });
  const effect = finished
    ? 'Everyone will see that the result was corrected.'
    : 'This stops the match that is running.';
  const form = make(
    'form',
    '',
    make('p', '', `Give each player a place. Equal places are a tie. ${effect}`),
    ...players.map((player, index) =>
      placeChoice(player, names.get(player) ?? '', players.length, results[index]?.place),
    ),
    error,
    make('button', 'primary', 'Save the result'),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const places = [...new FormData(form)].map(([player, place]) => [
      player,
      place === FORFEIT ? null : Number(place),
    ]);
    save(Object.fromEntries(places)).then(
      () => dialog.close(),
      (cause) => setText(error, messageOf(cause)),
    );
  };
  const title = make('h2', { id: 'correction-title', className: 'grow' }, `Round ${round}, table ${table}`);
  fill(dialog, [make('header', '', title, make('button', { onclick: () => dialog.close() }, 'Close')), form]);
  openDialog(dialog);
}

/**
 * @param {string} player
 * @param {string} name
 * @param {number} places How many there are.
 * @param {number | null} [present] Absent if there is no result yet.
 */
function placeChoice(player, name, places, present) {
  const options = [...Array.from({ length: places }, (_, index) => index + 1), null].map((place) => {
    const value = String(place ?? FORFEIT);
    const input = make('input', {
      type: 'radio',
      name: player,
      value,
      required: true,
      checked: place === present,
    });
    return make('label', '', input, place ? ordinal(place) : 'Forfeit');
  });
  return make('fieldset', '', make('legend', '', nameText(name)), make('div', 'choices', ...options));
}
