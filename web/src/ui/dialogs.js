import { raiseNotices } from './notices.js';

export { ask } from './dialog.js';

/** @param {HTMLDialogElement} dialog */
export function openDialog(dialog) {
  dialog.showModal();
  raiseNotices(dialog);
  dialog.addEventListener('close', () => raiseNotices(), { once: true });
}
