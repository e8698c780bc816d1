// Choosing a shared mode: by its link or id, or from the player's own.

/** @import { ModeDetails, OwnMode } from '../../../types/editor' */

import { messageOf } from '../../api.js';
import { ago, isolated } from '../../format.js';
import { ask } from '../dialogs.js';
import { make, setText, toast } from '../dom.js';
import { linkButton, load, panel } from '../page.js';
import { addDialog } from './dialog.js';
import { modeAddress, modeIdIn } from './links.js';
import { fetchMode, fetchOwnModes, withdrawMode } from './requests.js';

const WITHDRAWAL =
  'Its link will stop working, unless someone else has shared the same board. Matches that have been played keep their replays.';

/**
 * Asks for a shared mode.
 * @param {(mode: ModeDetails) => void} choose It may throw, to refuse the mode and say why.
 */
export function pickSharedMode(choose) {
  /** @param {ModeDetails} mode */
  const take = (mode) => {
    if (dialog.open) choose(mode);
    dialog.close();
  };
  const takeOwn = (/** @type {string} */ id) =>
    fetchMode(id)
      .then(take)
      .catch((error) => toast(messageOf(error)));
  const draw = make('a', { href: '?edit', target: '_blank' }, 'Draw a board');
  const own = panel('Boards that you have shared', ownModeList('Choose', takeOwn));
  const dialog = addDialog('A shared board', linkForm('Use it', take), own, make('div', '', draw));
  dialog.classList.add('narrow');
}

/** @type {(action: string, take: (mode: ModeDetails) => void) => HTMLElement} */
export function linkForm(action, take) {
  const field = make('input', { id: 'shared-link', className: 'grow', required: true, autocomplete: 'off' });
  const label = make('label', { className: 'caption', htmlFor: field.id }, 'A board’s link or id');
  const refusal = make('p', { role: 'alert' });
  const form = make('form', '', label, make('div', 'row joined', field, make('button', '', action)), refusal);
  form.onsubmit = (event) => {
    event.preventDefault();
    const id = modeIdIn(field.value);
    setText(refusal, id ? '' : 'That is no link to a board. One ends in 20 letters and digits.');
    if (id)
      fetchMode(id)
        .then(take)
        .catch((error) => setText(refusal, messageOf(error)));
  };
  return form;
}

/**
 * @param {string} action The label of each line's first button.
 * @param {(id: string) => void} take
 * @param {{ manage?: boolean }} [options] Adds a link to each mode's page, and a button that withdraws it.
 */
export function ownModeList(action, take, { manage } = {}) {
  /** @param {OwnMode} mode */
  const line = ({ id, title, shared_at_ms }) => {
    /** @type {(label: string, onclick: () => void) => HTMLElement} */
    const button = (label, onclick) =>
      make('button', { className: 'small', ariaLabel: `${label}: ${title}`, onclick }, label);
    const withdraw = async () => {
      if (!(await ask({ title: `Withdraw ${isolated(title)}?`, text: WITHDRAWAL, yes: 'Withdraw' }))) return;
      await withdrawMode(id).catch((error) => toast(messageOf(error)));
      load(place, list);
    };
    const about = make(
      'div',
      'grow',
      make('bdi', 'name', title),
      make('small', '', ago(Date.now() - shared_at_ms)),
    );
    const managing = manage ? [linkButton('Play', modeAddress(id)), button('Withdraw', withdraw)] : [];
    return make(
      'li',
      '',
      about,
      button(action, () => take(id)),
      ...managing,
    );
  };
  const list = async () => {
    const modes = await fetchOwnModes();
    return [modes.length ? make('ul', 'lines', ...modes.map(line)) : make('p', 'none', 'None yet.')];
  };
  const place = load(make('div', ''), list);
  return place;
}
