/** @import { CreatedTournament, ModeListing } from '../../types/wire' */
/** @import { Child } from '../ui/dom.js' */

import { fetchModes, messageOf, requestJson } from '../api.js';
import { storedKey } from '../identity.js';
import { rememberTitle } from '../mode-titles.js';
import { redirect } from '../navigation.js';
import { fetchMode } from '../ui/shared-modes/requests.js';
import { make, setText } from '../ui/dom.js';
import { askForSharedMode, chooseCard, modeSummary } from '../ui/modes.js';
import { addPage, linkButton, load, panel } from '../ui/page.js';
import { organiserAddress } from './addresses.js';
import { keepHostKey, organised } from './host-keys.js';
import { titleOf } from './wording.js';

/** @typedef {[value: string, ...contents: Child[]]} Option */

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
  const form = load(make('div', ''), async () => {
    const wanted = new URLSearchParams(location.search).get('mode');
    return [creationForm(await fetchModes(), wanted ? await fetchMode(wanted) : null)];
  });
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

/** @type {(modes: ModeListing[], wanted: ModeListing | null) => HTMLElement} */
function gameField(modes, wanted) {
  const others = modes.filter(({ name }) => name !== wanted?.name);
  others.sort((a, b) => Number(b.name === SUGGESTED_MODE) - Number(a.name === SUGGESTED_MODE));
  // In a co-operative mode nobody beats anybody.
  const contested = (wanted ? [wanted, ...others] : others).filter(({ team }) => !team);
  /** @type {(mode: ModeListing) => Option} */
  const option = (mode) => {
    rememberTitle(mode.name, mode.title ?? mode.name);
    return [mode.name, ...modeSummary(mode)];
  };
  const game = cards('Game', 'mode', contested.map(option));
  const onclick = () =>
    askForSharedMode((mode) => {
      if (mode.team) throw new Error('That board is for a team, so nobody could win a tournament of it.');
      chooseCard(game.children[1], card('mode', option(mode), false));
    });
  game.append(make('button', { type: 'button', className: 'link', onclick }, 'Use a shared board'));
  return game;
}

/** @type {(modes: ModeListing[], wanted: ModeListing | null) => HTMLElement} */
function creationForm(modes, wanted) {
  const [button, error] = [make('button', 'primary', 'Create the tournament'), make('p', { role: 'alert' })];
  const rounds = numberField(
    'Rounds',
    { name: 'rounds', min: '1', max: '20', placeholder: 'Automatic' },
    'Left empty, it suits the number of entrants.',
  );
  const form = make(
    'form',
    'column',
    gameField(modes, wanted),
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
 * @type {(legend: string, name: string, options: Option[]) => HTMLElement}
 */
function cards(legend, name, options) {
  const labels = options.map((option, index) => card(name, option, !index));
  return make('fieldset', '', make('legend', 'caption', legend), make('div', 'choices modes', ...labels));
}

/** @type {(name: string, option: Option, checked: boolean) => HTMLElement} */
const card = (name, [value, ...contents], checked) =>
  make('label', '', make('input', { type: 'radio', name, value, checked }), ...contents);

/** @type {(label: string, input: HTMLInputElement, hint: string) => HTMLFieldSetElement} */
const field = (label, input, hint) =>
  make('fieldset', '', make('label', '', make('span', 'caption', label), input), make('small', '', hint));

/** @type {(label: string, properties: Partial<HTMLInputElement>, hint: string) => HTMLFieldSetElement} */
const numberField = (label, properties, hint) =>
  field(label, make('input', { type: 'number', ...properties }), hint);
