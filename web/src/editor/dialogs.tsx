// The ways into and out of the editor: Open, Share and Download.

import { useRef, useState } from 'preact/hooks';
import type { Revision } from '../../types/editor';
import { ago, isolated } from '../format.js';
import { playerKey } from '../identity.js';
import { editorAddress, modeAddress } from '../modes.js';
import { Dialog } from '../ui/dialog.js';
import { NameLine } from '../ui/labels.js';
import { ModeButtons } from '../ui/mode-choice.js';
import { ActionButton, Loaded, Problem, useAction, useData } from '../ui/requests.js';
import { Panel } from '../ui/page.js';
import { LinkCard, LinkForm, OwnModes } from '../ui/shared-modes.js';
import { type SavedDraft, deleteDraft, draftAddress, newDraftId, savedDrafts } from './draft.js';
import { type SharingPolicy, isJson, readModeFile, shareMode } from './requests.js';

const NO_KEY =
  'This browser stores nothing, so you could never withdraw the board. Allow site data for this page.';
const TERMS =
  'Anyone with the link can play this board, or make their own from it. It never changes: after an edit, share again for a new link. You can withdraw it under Open.';

interface OpenProps {
  /** The id of the draft that is open. */
  current: string;
  policy: SharingPolicy;
  /** Leaves the open draft for an address, or for a file that was imported. */
  open: (next: string | Revision) => Promise<void>;
  /** There may now be room for the open draft. */
  deleted: () => void;
  onClose: () => void;
}

/** Opens something else: a new board, a file, a draft or a mode. Each becomes a draft of its own. */
export function OpenDialog({ current, policy, open, deleted, onClose }: OpenProps) {
  const [newId] = useState(newDraftId);
  const chooser = useRef<HTMLInputElement>(null);
  const importing = useAction(async (file: File) => open(await readModeFile(file, policy)), { inline: true });
  function take(input: HTMLInputElement) {
    if (input.files?.length) importing.run(input.files[0]);
    input.value = '';
  }
  const edit = (mode: string) => open(editorAddress(mode));
  const drafts = savedDrafts();
  return (
    <Dialog title="Open" class="added" onClose={onClose}>
      <div class="stack">
        <div class="row wrap">
          <a class="button" href={draftAddress(newId)}>
            New board
          </a>
          <button aria-busy={importing.busy} onClick={() => chooser.current?.click()}>
            Import a file
          </button>
          <input ref={chooser} type="file" hidden onChange={({ currentTarget }) => take(currentTarget)} />
        </div>
        <Problem error={importing.error} />
        {drafts.length > 0 && (
          <Panel title="Drafts in this browser">
            <ul class="lines">
              {drafts.map((draft) => (
                <DraftLine key={draft.id} draft={draft} isOpen={draft.id === current} deleted={deleted} />
              ))}
            </ul>
          </Panel>
        )}
        <Panel title="Boards that you have shared">
          <OwnModes action="Edit a copy" take={edit} manage />
        </Panel>
        <LinkForm action="Open it" take={({ name }) => edit(name)} />
        <Panel title="Start from a mode">
          <ModeButtons choose={({ name }) => edit(name)} />
        </Panel>
      </div>
    </Dialog>
  );
}

function DraftLine({
  draft: { id, savedAt, revision },
  isOpen,
  deleted,
}: {
  draft: SavedDraft;
  isOpen: boolean;
  deleted: () => void;
}) {
  const name = revision.file?.name ?? 'Untitled';
  const question = {
    title: `Delete ${isolated(name)}?`,
    text: 'This draft cannot be brought back.',
    yes: 'Delete',
  };
  function remove() {
    deleteDraft(id);
    deleted();
  }
  return (
    <li>
      <NameLine name={name} note={isOpen ? 'open now' : ago(Date.now() - savedAt)} />
      {!isOpen && (
        <>
          <a class="button" href={draftAddress(id)} aria-label={`Open ${name}`}>
            Open
          </a>
          <ActionButton class="small" aria-label={`Delete ${name}`} question={question} action={remove}>
            Delete
          </ActionButton>
        </>
      )}
    </li>
  );
}

/** Shares a mode, and shows its link. */
export function ShareDialog({ source, onClose }: { source: string; onClose: () => void }) {
  const shared = useData(() => {
    const key = playerKey();
    if (!key) throw new Error(NO_KEY);
    return shareMode(source, key);
  }, [source]);
  return (
    <Dialog title="Share" class="added narrow" onClose={onClose}>
      <div class="stack">
        <Loaded data={shared}>
          {({ id }) => (
            <>
              <LinkCard id={id} />
              <small>{TERMS}</small>
              <a class="button primary" href={modeAddress(id)}>
                Play it with friends
              </a>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

/** Saves the text, or JSON if the server has not yet written the latest change into the text. */
export function download({ source, file, stale }: Revision) {
  const stem =
    file?.name
      ?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'mode';
  const text = stale === 'source' ? JSON.stringify(file, null, 2) : source;
  const ending = isJson(text) ? 'json' : 'toml';
  const href = URL.createObjectURL(new Blob([text], { type: `application/${ending}` }));
  Object.assign(document.createElement('a'), { href, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
