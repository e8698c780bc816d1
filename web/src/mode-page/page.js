// The page that a shared mode's link opens.

/** @import { Activity, RoomRequest } from '../../types/client' */
/** @import { ModeDetails } from '../../types/editor' */

import { messageOf, requestJson } from '../api.js';
import { measure } from '../editor/grid.js';
import { levelName, levelsOf } from '../editor/levels.js';
import { levelPicture } from '../editor/picture.js';
import { checkText, fetchSchema } from '../editor/requests.js';
import { playerName, setPlayerName, storedKey } from '../identity.js';
import { make, toast } from '../ui/dom.js';
import { matchUp } from '../ui/modes.js';
import { addPage, load, panel } from '../ui/page.js';
import { reportButton } from '../ui/report-button.js';
import { linkCard } from '../ui/shared-modes/link-card.js';
import { editorAddress } from '../ui/shared-modes/links.js';
import { fetchMode } from '../ui/shared-modes/requests.js';

const PIXELS = { first: 1000, others: 300 };

/** @type {(id: string, enter: (request: RoomRequest) => void) => Activity} */
export function openSharedMode(id, enter) {
  const contents = load(make('div', 'columns'), async () => {
    const mode = await fetchMode(id.trim());
    if (contents.isConnected) document.title = `${mode.title} · brickpong`;
    const heading = make(
      'div',
      'heading',
      make(
        'p',
        'caption',
        `${mode.shared ? 'A player’s board' : 'A mode'} · ${matchUp(mode) ?? 'all v all'}`,
      ),
      make('h1', { dir: 'auto' }, mode.title),
      make('p', { className: 'lead', dir: 'auto' }, mode.description),
    );
    const more = make(
      'div',
      { id: 'mode-actions', className: 'row wrap links' },
      make('a', { href: editorAddress(mode.name) }, 'Open in the editor'),
      !mode.team &&
        make('a', { href: `?tournament&mode=${encodeURIComponent(mode.name)}` }, 'Run a tournament'),
      mode.shared &&
        reportButton('Report this mode', () => [{ label: mode.title, target: { mode: mode.name } }]),
    );
    return [
      make('div', 'column', heading, playForm(mode, enter), more),
      load(make('div', { id: 'mode-pictures' }), () => pictures(mode)),
      panel('Invite friends', linkCard(mode.name)),
    ];
  });
  return addPage({ id: 'shared-mode', title: 'A shared board' }, contents);
}

/** @type {(mode: ModeDetails, enter: (request: RoomRequest) => void) => HTMLElement} */
function playForm({ name: mode }, enter) {
  const name = make('input', {
    id: 'guest-name',
    value: playerName(),
    maxLength: 32,
    dir: 'auto',
  });
  name.placeholder = 'Type a name';
  name.oninput = () => setPlayerName(name.value);
  const onclick = () =>
    requestJson('rooms', { method: 'POST', body: { mode }, key: storedKey() }).then(
      ({ code, host_key }) => form.isConnected && enter({ room: code, host_key }),
      (error) => toast(messageOf(error)),
    );
  const form = make(
    'form',
    { id: 'mode-play' },
    make('label', { className: 'caption', htmlFor: name.id }, 'Your name'),
    name,
    make(
      'div',
      'ways',
      make('button', 'primary', 'Play now'),
      make('small', '', 'Starts at once. Friends who press it later join the match under way.'),
      make('button', { type: 'button', className: 'primary', onclick }, 'Wait for friends'),
      make('small', '', 'Opens a lobby with its own link to send. You all start together.'),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    enter({ mode });
  };
  return form;
}

/** @param {ModeDetails} mode */
async function pictures({ source }) {
  const [schema, { file }] = await Promise.all([fetchSchema(), checkText(source)]);
  if (!file) return [];
  return levelsOf(file).map((_, level) => {
    const picture = levelPicture(
      { file, level, measures: measure(schema, file) },
      level ? PIXELS.others : PIXELS.first,
    );
    return Object.assign(picture, {
      role: 'img',
      ariaLabel: levelName(file, level),
      title: levelName(file, level),
    });
  });
}
