// Shared modes: a mode's link, and picking one by its link or from the player's own.

import type { ModeDetails, OwnMode } from '../../types/editor';
import { absoluteUrl, isNotFound, request, requestJson } from '../api.js';
import { ago, isolated } from '../format.js';
import { storedKey } from '../identity.js';
import { modeIdIn } from '../mode-id.js';
import { modeAddress, rememberTitle } from '../modes.js';
import { Dialog } from './dialog.js';
import { useIsMounted } from './hooks.js';
import { NameLine } from './labels.js';
import { ActionButton, Form, Loaded, type Values, useData } from './requests.js';
import { Panel } from './page.js';
import { CopyField, LocalWarning, Qr } from './share.js';
import './shared-modes.css';

const WITHDRAWAL =
  'Its link will stop working, unless someone else has shared the same board. Matches that have been played keep their replays.';

export async function fetchMode(id: string): Promise<ModeDetails> {
  const mode = await requestJson<ModeDetails>(`modes/${encodeURIComponent(id)}`).catch((error) => {
    throw isNotFound(error)
      ? new Error('There is no such board here. The link may be cut short, or the board withdrawn.')
      : error;
  });
  if (mode.shared) rememberTitle(mode.name, mode.title);
  return mode;
}

/** A shared mode's link, to scan and to copy. */
export function LinkCard({ id }: { id: string }) {
  const link = absoluteUrl(modeAddress(id));
  return (
    <div class="link-card dark stack">
      <Qr text={link} alt="QR code of the link to this board" />
      <CopyField id="mode-link" label="Link to this board" text={link} />
      <LocalWarning />
    </div>
  );
}

/** `action` is the label of its button. */
export function LinkForm({ action, take }: { action: string; take: (mode: ModeDetails) => unknown }) {
  async function open({ link }: Values) {
    const id = modeIdIn(link);
    if (!id) throw new Error('That is no link to a board. One ends in 20 letters and digits.');
    await take(await fetchMode(id));
  }
  return (
    <Form action={open}>
      <label class="caption" for="shared-link">
        A board’s link or id
      </label>
      <div class="row joined">
        <input id="shared-link" name="link" class="grow" required autocomplete="off" />
        <button>{action}</button>
      </div>
    </Form>
  );
}

interface OwnModesProps {
  /** The label of each line's first button. */
  action: string;
  take: (id: string) => unknown;
  /** Adds a link to each mode's page, and a button that withdraws it. */
  manage?: boolean;
}

export function OwnModes({ action, take, manage }: OwnModesProps) {
  const key = storedKey();
  const own = useData(async () => (key ? requestJson<OwnMode[]>('me/modes', { key }) : []), [key]);
  const line = ({ id, title, shared_at_ms }: OwnMode) => (
    <li key={id}>
      <NameLine name={title} note={ago(Date.now() - shared_at_ms)} />
      <ActionButton class="small" aria-label={`${action}: ${title}`} action={() => take(id)}>
        {action}
      </ActionButton>
      {manage && (
        <>
          <a class="button" href={modeAddress(id)}>
            Play
          </a>
          <ActionButton
            class="small"
            aria-label={`Withdraw: ${title}`}
            question={{ title: `Withdraw ${isolated(title)}?`, text: WITHDRAWAL, yes: 'Withdraw' }}
            action={() => request(`modes/${id}`, { method: 'DELETE', key }).finally(own.reload)}
          >
            Withdraw
          </ActionButton>
        </>
      )}
    </li>
  );
  return (
    <Loaded data={own}>
      {(modes) => (modes.length ? <ul class="lines">{modes.map(line)}</ul> : <p class="none">None yet.</p>)}
    </Loaded>
  );
}

export function SharedModeDialog({
  choose,
  onClose,
}: {
  choose: (mode: ModeDetails) => void;
  onClose: () => void;
}) {
  const isOpen = useIsMounted();
  function take(mode: ModeDetails) {
    if (!isOpen.current) return;
    choose(mode);
    onClose();
  }
  return (
    <Dialog title="A shared board" class="added narrow" onClose={onClose}>
      <div class="stack">
        <LinkForm action="Use it" take={take} />
        <Panel title="Boards that you have shared">
          <OwnModes action="Choose" take={(id) => fetchMode(id).then(take)} />
        </Panel>
        <div>
          <a href="?edit" target="_blank">
            Draw a board
          </a>
        </div>
      </div>
    </Dialog>
  );
}
