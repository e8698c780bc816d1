// Modal dialogs. An open one covers the page, so the page's notices move into it for as long as it is on top.

import { byId, setText } from './dom.js';

/** In the order opened. @type {HTMLDialogElement[]} */
let stack = [];

function raiseNotices() {
  stack = stack.filter((dialog) => dialog.open);
  (stack.at(-1) ?? document.body).append(notices);
}

const notices = byId('notices');
// The event does not bubble.
document.addEventListener('close', raiseNotices, true);

/** @param {HTMLDialogElement} dialog */
export function openDialog(dialog) {
  dialog.showModal();
  stack.push(dialog);
  raiseNotices();
}

/**
 * Asks a question. Closing the dialog in any way but by its `yes` button answers false.
 * @param {{ title: string, text: string, yes: string, no?: string }} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, text, yes, no = 'Cancel' }) {
  const dialog = byId('question', HTMLDialogElement);
  setText(byId('question-title'), title);
  setText(byId('question-text'), text);
  setText(byId('yes'), yes);
  setText(byId('no'), no);
  byId('yes').onclick = () => dialog.close('yes');
  dialog.returnValue = '';
  openDialog(dialog);
  // A later question replaces the handler, so one answer never counts for two.
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === 'yes')));
}
