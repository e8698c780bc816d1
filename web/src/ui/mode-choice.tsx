// Choosing a mode: one of those on offer, or a shared one.

import { useState } from 'preact/hooks';
import type { ModeDetails } from '../../types/editor';
import type { ModeListing } from '../../types/wire';
import { fetchModes } from '../api.js';
import { matchUp } from '../modes.js';
import { Choice, Dialog } from './dialog.js';
import { Loaded, useData } from './requests.js';
import { SharedModeDialog } from './shared-modes.js';

export const defaultFirst = (modes: ModeListing[]) =>
  [...modes].sort((a, b) => Number(b.default) - Number(a.default));

/** The contents of a mode's card. */
export const ModeSummary = ({ mode }: { mode: ModeListing }) => (
  <>
    <b class="mode" dir="auto">
      {mode.title ?? mode.name}
    </b>
    {matchUp(mode) && <span class="tag">{matchUp(mode)}</span>}
    <small>{mode.description}</small>
  </>
);

interface ModeChoicesProps {
  id?: string;
  modes: ModeListing[];
  value: ModeListing | undefined;
  onChange: (mode: ModeListing) => void;
}

/** A card for each mode. A value that is not one of `modes` comes first, and stays when another is chosen. */
export function ModeChoices({ id, modes, value, onChange }: ModeChoicesProps) {
  const [added] = useState(new Map<string, ModeListing>());
  if (value) added.set(value.name, value);
  const others = [...added.values()].filter(({ name }) => !modes.some((mode) => mode.name === name));
  return (
    <div id={id} class="choices modes">
      {[...others.reverse(), ...modes].map((mode) => (
        <Choice
          key={mode.name}
          name="mode"
          value={mode.name}
          checked={mode.name === value?.name}
          onChange={() => onChange(mode)}
        >
          <ModeSummary mode={mode} />
        </Choice>
      ))}
    </div>
  );
}

/** `choose` may throw, to refuse the mode and say why. */
export function SharedModeButton({ id, choose }: { id?: string; choose: (mode: ModeDetails) => void }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button id={id} type="button" class="link" onClick={() => setOpen(true)}>
        Use a shared board
      </button>
      {isOpen && <SharedModeDialog choose={choose} onClose={() => setOpen(false)} />}
    </>
  );
}

interface NextModeProps {
  current?: string;
  change: (mode: string) => void;
  onClose: () => void;
}

/** The dialog in which a host picks the room's next mode. */
export function NextMode({ current, change, onClose }: NextModeProps) {
  const modes = useData(async () => defaultFirst(await fetchModes()), []);
  function choose({ name }: ModeListing) {
    if (name !== current) change(name);
    onClose();
  }
  const card = (mode: ModeListing) => (
    <button key={mode.name} aria-pressed={mode.name === current} onClick={() => choose(mode)}>
      <ModeSummary mode={mode} />
    </button>
  );
  return (
    <Dialog id="mode-dialog" title="Play next" onClose={onClose}>
      <div id="next-modes" class="modes">
        <Loaded data={modes}>{(listed) => listed.map(card)}</Loaded>
      </div>
      <SharedModeButton id="next-shared" choose={choose} />
    </Dialog>
  );
}
