// What every action shares: a button, a dialog that asks for a reason, and a refresh afterwards.

/** @import { Child } from '../ui/dom.js' */

import { make } from '../ui/dom.js';
import { choiceField, openFormDialog, textField } from '../ui/form-dialog.js';
import { call } from './client.js';

const MOST_REASON_CHARACTERS = 200;

/**
 * @typedef {object} Action
 * @property {string} verb On its buttons.
 * @property {string} subject What it is done to. With the verb, it makes the question.
 * @property {string} text What will happen.
 * @property {string} done
 * @property {string} [confirm] On the dialog's button, where the verb could be taken for closing the dialog.
 * @property {boolean} [final] It cannot be undone.
 * @property {boolean} [reasonIsShown] To the players whom it concerns.
 * @property {() => Child[]} [fields]
 * @property {['POST' | 'DELETE', ...(string | number)[]]} route The method, and the parts of the path.
 * @property {(values: Record<string, string>) => object} [body] Besides the reason.
 */

let acted = () => {};

/** @param {() => void} listener Called after each action that the server has done. */
export function onAction(listener) {
  acted = listener;
}

/** @type {(action: Action, label?: string) => HTMLElement} */
export function actionButton(action, label = action.verb) {
  const ariaLabel = action.subject ? `${label}: ${action.subject}` : label;
  return make('button', { ariaLabel, onclick: () => ask(action) }, label);
}

/** @param {Action} action */
function ask(action) {
  const { verb, subject, text, done, confirm = verb, final, reasonIsShown, fields, body } = action;
  const [method, ...path] = action.route;
  const reason = textField(reasonIsShown ? 'Reason, which they will see' : 'Reason, for the audit log', {
    name: 'reason',
    maxLength: MOST_REASON_CHARACTERS,
    placeholder: 'Optional',
  });
  openFormDialog({
    title: subject ? `${verb} ${subject}?` : verb,
    text,
    fields: [...(fields?.() ?? []), reason],
    confirm,
    final,
    async send(values) {
      await call(method, path.map(encodeURIComponent).join('/'), {
        ...body?.(values),
        reason: values.reason,
      });
      acted();
      return done;
    },
  });
}

/**
 * Offers spans of time under the name `seconds`. The second is chosen at first, and null is for good.
 * @param {Record<string, number | null>} spans By label.
 */
export function spanField(spans) {
  return choiceField(
    'For how long',
    Object.entries(spans).map(([label, seconds], index) => [
      label,
      { type: 'radio', name: 'seconds', value: String(seconds ?? ''), checked: index === 1 },
    ]),
  );
}
