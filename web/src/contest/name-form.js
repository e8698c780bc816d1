import { playerKey, playerName, setPlayerName } from '../identity.js';
import { make } from '../ui/dom.js';

const GUEST_NOTE =
  'This browser does not let the page store anything, so it cannot be known again. Allow site data for this page to take part.';

/**
 * Asks for the name to play under. A browser that can keep no key is told why it cannot take part.
 * @param {string} action The button's label.
 * @param {() => void} submit
 */
export function nameForm(action, submit) {
  if (!playerKey()) return make('p', { role: 'alert' }, GUEST_NOTE);
  const field = make('input', {
    id: 'contest-name',
    className: 'grow',
    value: playerName(),
    placeholder: 'Type a name',
    required: true,
    pattern: '.*\\S.*',
    maxLength: 32,
    dir: 'auto',
    spellcheck: false,
    oninput: () => setPlayerName(field.value),
  });
  const form = make(
    'form',
    'name-form',
    make('label', { className: 'caption', htmlFor: field.id }, 'Your name'),
    make('div', 'row wrap', field, make('button', 'primary', action)),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return form;
}
