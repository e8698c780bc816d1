import { make, speak } from './dom.js';

const CONFIRM_MS = 1500;

/**
 * Makes a button copy some text, and say that it has.
 * @type {(button: HTMLElement, text: () => string) => void}
 */
export function copyButton(button, text) {
  const label = button.textContent;
  button.onclick = async () => {
    const copied = await copy(text(), button);
    if (!copied) prompt('Copy this link', text());
    else speak((button.textContent = 'Copied'));
    setTimeout(() => (button.textContent = label), CONFIRM_MS);
  };
}

/** @type {(text: string, button: HTMLElement) => Promise<boolean>} */
async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API on plain http. The field goes beside the button, as all outside a dialog is inert.
    const field = make('input', { className: 'unseen', value: text, readOnly: true });
    button.after(field);
    field.select();
    const copied = document.execCommand('copy');
    field.remove();
    button.focus();
    return copied;
  }
}
