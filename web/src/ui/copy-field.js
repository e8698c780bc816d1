import { copyButton } from './clipboard.js';
import { make } from './dom.js';

/**
 * A line of text to read, with a button that copies it.
 * @type {(id: string, label: string, text: string) => HTMLElement}
 */
export function copyField(id, label, text) {
  const field = make('input', { id, className: 'grow', value: text, readOnly: true, ariaLabel: label });
  field.onfocus = () => field.select();
  const copy = make('button', '', 'Copy');
  copyButton(copy, () => text);
  return make('div', 'row joined', field, copy);
}
