/** @import { Child } from '../dom.js' */

import { openDialog } from '../dialogs.js';
import { make } from '../dom.js';

/**
 * Opens a dialog that is removed from the page when it closes.
 * @type {(title: string, ...children: Child[]) => HTMLDialogElement}
 */
export function addDialog(title, ...children) {
  const close = make('button', { onclick: () => dialog.close() }, 'Close');
  const header = make('header', '', make('h2', 'grow', title), close);
  const dialog = make(
    'dialog',
    { className: 'added', ariaLabel: title },
    header,
    make('div', 'stack', ...children),
  );
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  openDialog(dialog);
  return dialog;
}
