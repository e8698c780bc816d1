// The dialog that opens something else: a new board, a file, a draft or a mode. Each becomes a draft of its own.

/** @import { Revision } from '../../types/editor' */
/** @import { SavedDraft } from './saved-drafts.js' */

import { fetchModes, messageOf } from '../api.js';
import { ago, isolated } from '../format.js';
import { navigate } from '../navigation.js';
import { addDialog } from '../ui/shared-modes/dialog.js';
import { editorAddress } from '../ui/shared-modes/links.js';
import { linkForm, ownModeList } from '../ui/shared-modes/picker.js';
import { ask } from '../ui/dialogs.js';
import { make, setText } from '../ui/dom.js';
import { defaultFirst, modeSummary } from '../ui/modes.js';
import { linkButton, load, panel } from '../ui/page.js';
import { readModeFile } from './files.js';
import { deleteDraft, draftAddress, newDraftId, savedDrafts } from './saved-drafts.js';

/**
 * @param {string} current The id of the draft that is open.
 * @param {(revision: Revision) => void} openImported
 * @param {() => Promise<boolean>} mayLeave Asked before the open draft is left.
 */
export function showOpenDialog(current, openImported, mayLeave) {
  const go = async (/** @type {string} */ address) => (await mayLeave()) && navigate(address);
  const take = async (/** @type {Revision} */ revision) => (await mayLeave()) && openImported(revision);
  const refusal = make('p', { role: 'alert' });
  const chooser = make('input', { type: 'file', hidden: true });
  chooser.onchange = () => {
    const [file] = chooser.files ?? [];
    if (file) readModeFile(file).then(take, (error) => setText(refusal, messageOf(error)));
    chooser.value = '';
  };
  const drafts = savedDrafts().map((draft) => draftLine(draft, draft.id === current));
  const edit = (/** @type {string} */ mode) => go(editorAddress(mode));
  const modes = load(make('div', 'modes'), async () =>
    defaultFirst(await fetchModes()).map((mode) =>
      make('button', { onclick: () => edit(mode.name) }, ...modeSummary(mode)),
    ),
  );
  const dialog = addDialog(
    'Open',
    make(
      'div',
      'row wrap',
      linkButton('New board', draftAddress(newDraftId())),
      make('button', { onclick: () => chooser.click() }, 'Import a file'),
      chooser,
    ),
    refusal,
    drafts.length > 0 && panel('Drafts in this browser', make('ul', 'lines', ...drafts)),
    panel('Boards that you have shared', ownModeList('Edit a copy', edit, { manage: true })),
    linkForm('Open it', ({ name }) => edit(name)),
    panel('Start from a mode', modes),
  );
  dialog.addEventListener('click', (click) => {
    const link = click.target instanceof Element && click.target.closest('a');
    if (!link || click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    click.stopPropagation();
    go(link.href);
  });
  return dialog;
}

/** @type {(draft: SavedDraft, isOpen: boolean) => HTMLElement} */
function draftLine({ id, savedAt, revision }, isOpen) {
  const name = revision.file?.name ?? 'Untitled';
  const about = make(
    'div',
    'grow',
    make('bdi', 'name', name),
    make('small', '', isOpen ? 'open now' : ago(Date.now() - savedAt)),
  );
  const onclick = async () => {
    if (
      !(await ask({
        title: `Delete ${isolated(name)}?`,
        text: 'This draft cannot be brought back.',
        yes: 'Delete',
      }))
    )
      return;
    deleteDraft(id);
    line.remove();
  };
  const remove = make('button', { className: 'small', ariaLabel: `Delete ${name}`, onclick }, 'Delete');
  const open = Object.assign(linkButton('Open', draftAddress(id)), { ariaLabel: `Open ${name}` });
  const line = make('li', '', about, !isOpen && open, !isOpen && remove);
  return line;
}
