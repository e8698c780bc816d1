// A dialog with a form that is sent to the server.

/** @import { Child } from './dom.js' */

import { messageOf } from '../api.js';
import { openDialog } from './dialogs.js';
import { make, setText, toast } from './dom.js';

/**
 * @typedef {object} FormDialog
 * @property {string} title
 * @property {string} text What sending it will do.
 * @property {Child[]} fields
 * @property {string} confirm The label of the button that sends it.
 * @property {boolean} [final] It cannot be undone.
 * @property {(values: Record<string, string>) => Promise<string>} send Gives what to say once it is done.
 */

/**
 * The dialog stays open until `send` has worked, so a refusal loses nothing that was typed.
 * @param {FormDialog} dialog
 */
export function openFormDialog({ title, text, fields, confirm, final, send }) {
  const error = make('p', { className: 'error', role: 'alert' });
  const cancel = make('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel');
  const buttons = make('div', 'row wrap', cancel, make('button', final ? 'danger' : 'accent', confirm));
  const about = make('p', { id: 'form-text' }, text, final && make('b', '', ' This cannot be undone.'));
  const form = make('form', '', make('h2', '', title), about, ...fields, error, buttons);
  const role = final ? 'alertdialog' : 'dialog';
  const dialog = make('dialog', { className: 'form-dialog', role, ariaLabel: title }, form);
  dialog.setAttribute('aria-describedby', about.id);
  dialog.onclose = () => dialog.remove();
  // The key that opened the dialog must not answer it too.
  form.onkeydown = ({ key, repeat }) => !(key === 'Enter' && repeat);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    try {
      const values = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
      toast(await send(Object.fromEntries(values)));
      dialog.close();
    } catch (refusal) {
      if (dialog.open) setText(error, messageOf(refusal));
      else toast(messageOf(refusal));
    }
    form.ariaBusy = null;
  };
  document.body.append(dialog);
  openDialog(dialog);
}

/** @type {(label: string, input: Partial<HTMLInputElement>) => HTMLElement} */
export function textField(label, input) {
  const field = make('input', { autocomplete: 'off', dir: 'auto', ...input });
  return make('label', 'field', make('span', 'caption', label), field);
}

/** @type {(legend: string, choices: [label: string, input: Partial<HTMLInputElement>][]) => HTMLElement} */
export function choiceField(legend, choices) {
  const labels = choices.map(([label, input]) => make('label', '', make('input', input), label));
  return make('fieldset', '', make('legend', 'caption', legend), make('div', 'choices', ...labels));
}
