/** @import { CreatedTournament, ModeListing } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */

import { fetchModes, messageOf, requestJson } from '../api.js';
import { storedKey } from '../identity.js';
import { redirect } from '../navigation.js';
import { make, setText } from '../ui/dom.js';
import { modeSummary } from '../ui/modes.js';
import { addPage, linkButton, load, panel } from '../ui/page.js';
import { organiserAddress } from './addresses.js';
import { keepHostKey, organised } from './host-keys.js';
import { titleOf } from './wording.js';

const SUGGESTED_MODE = 'duel';
const FORMATS = [
  [
    'swiss',
    'Swiss',
    'Everyone plays every round, against people who are doing about as well. Latecomers can join.',
  ],
  ['knockout', 'Knockout', 'The better half of each table goes on, until a final. The rest are out.'],
];
const INTRODUCTION =
  'You get one code to share with 2 to 256 people. Their phones take them to each match, and the scores add up by themselves.';

/** Shows the form that creates a tournament, and those that this browser has created before. */
export function openCreation() {
  const title = 'Run a tournament';
  const heading = make('div', 'heading', make('h1', '', title), make('p', 'lead', INTRODUCTION));
  const form = load(make('div', ''), async () => [creationForm(await fetchModes())]);
  const earlier = organised().map(({ code, title }) =>
    make(
      'li',
      '',
      make('div', 'grow', make('bdi', 'name', title), make('small', '', code)),
      linkButton('Open', organiserAddress(code)),
    ),
  );
  const list = earlier.length > 0 && panel('Your tournaments', make('ul', 'lines', ...earlier));
  return addPage({ id: 'new-tournament', title }, heading, form, list);
}

/** @param {ModeListing[]} modes */
function creationForm(modes) {
  // In a co-operative mode nobody beats anybody.
  const contested = modes.filter(({ team }) => !team);
  contested.sort((a, b) => Number(b.name === SUGGESTED_MODE) - Number(a.name === SUGGESTED_MODE));
  const [button, error] = [make('button', 'primary', 'Create the tournament'), make('p', { role: 'alert' })];
  const rounds = numberField(
    'Rounds',
    { name: 'rounds', min: '1', max: '20', placeholder: 'Automatic' },
    'Left empty, it suits the number of entrants.',
  );
  const form = make(
    'form',
    'column',
    cards(
      'Game',
      'mode',
      contested.map((mode) => [mode.name, ...modeSummary(mode)]),
    ),
    cards(
      'Format',
      'format',
      FORMATS.map(([value, name, about]) => [value, make('b', '', name), make('small', '', about)]),
    ),
    make(
      'div',
      'fields',
      field(
        'Name',
        make('input', {
          name: 'name',
          maxLength: 32,
          dir: 'auto',
          placeholder: 'Optional',
          autocomplete: 'off',
        }),
        'Shown on every screen.',
      ),
      rounds,
      numberField(
        'Seconds to turn up',
        { name: 'no_show_seconds', min: '1', max: '600', value: '45' },
        'Whoever takes longer forfeits the match.',
      ),
      numberField(
        'Seconds between rounds',
        { name: 'break_seconds', min: '0', max: '600', value: '10' },
        'You can also hold a round.',
      ),
    ),
    make('div', 'row wrap', button, error),
  );
  form.onchange = () => (rounds.disabled = rounds.hidden = new FormData(form).get('format') !== 'swiss');
  form.onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    await create(form).catch((cause) => setText(error, messageOf(cause)));
    button.disabled = false;
  };
  return form;
}

/** @param {HTMLFormElement} form */
async function create(form) {
  const choices = new FormData(form);
  /** @param {string} name */
  const number = (name) => (choices.get(name) ? Number(choices.get(name)) : undefined);
  const body = {
    name: String(choices.get('name')).trim() || undefined,
    mode: String(choices.get('mode')),
    format: choices.get('format'),
    rounds: number('rounds'),
    no_show_seconds: number('no_show_seconds'),
    break_seconds: number('break_seconds'),
  };
  /** @type {CreatedTournament} */
  const { code, host_key } = await requestJson('tournaments', { method: 'POST', body, key: storedKey() });
  keepHostKey({ code, hostKey: host_key, title: titleOf(body) });
  if (form.isConnected) redirect(organiserAddress(code));
}

/**
 * Radio buttons that look like cards. The first is chosen.
 * @type {(legend: string, name: string, options: [value: string, ...contents: Child[]][]) => HTMLElement}
 */
function cards(legend, name, options) {
  const labels = options.map(([value, ...contents], index) =>
    make('label', '', make('input', { type: 'radio', name, value, checked: !index }), ...contents),
  );
  return make('fieldset', '', make('legend', 'caption', legend), make('div', 'choices modes', ...labels));
}

/** @type {(label: string, input: HTMLInputElement, hint: string) => HTMLFieldSetElement} */
const field = (label, input, hint) =>
  make('fieldset', '', make('label', '', make('span', 'caption', label), input), make('small', '', hint));

/** @type {(label: string, properties: Partial<HTMLInputElement>, hint: string) => HTMLFieldSetElement} */
const numberField = (label, properties, hint) =>
  field(label, make('input', { type: 'number', ...properties }), hint);
