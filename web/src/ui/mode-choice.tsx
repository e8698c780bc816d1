// Choosing a mode: one of those on offer, or a shared one.

import { useState } from 'preact/hooks';
import type { ModeListing } from '../../types/wire';
import { fetchModes } from '../api.js';
import { Choice, Dialog } from './dialog.js';
import { ModeSummary } from './labels.js';
import { Loaded, useData } from './requests.js';
import { SharedModeDialog } from './shared-modes.js';

type Choose = (mode: ModeListing) => void;

/** The modes on offer, the default first. */
export const useModes = () =>
  useData(async () => (await fetchModes()).sort((a, b) => Number(b.default) - Number(a.default)), []);

interface ModeChoicesProps {
  id?: string;
  modes: ModeListing[];
  value: ModeListing | undefined;
  onChange: Choose;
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
export function SharedModeButton({ choose }: { choose: Choose }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        Use a shared board
      </button>
      {isOpen && <SharedModeDialog choose={choose} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A button for each mode on offer. */
export function ModeButtons({ id, current, choose }: { id?: string; current?: string; choose: Choose }) {
  const card = (mode: ModeListing) => (
    <button
      key={mode.name}
      aria-pressed={current ? mode.name === current : undefined}
      onClick={() => choose(mode)}
    >
      <ModeSummary mode={mode} />
    </button>
  );
  return (
    <div id={id} class="modes">
      <Loaded data={useModes()}>{(listed) => listed.map(card)}</Loaded>
    </div>
  );
}

interface NextModeProps {
  current?: string;
  change: (mode: string) => void;
  onClose: () => void;
}

/** The dialog in which a host picks the room's next mode. */
export function NextMode({ current, change, onClose }: NextModeProps) {
  function choose({ name }: ModeListing) {
    if (name !== current) change(name);
    onClose();
  }
  return (
    <Dialog title="Play next" onClose={onClose}>
      <ModeButtons id="next-modes" current={current} choose={choose} />
      <SharedModeButton choose={choose} />
    </Dialog>
  );
}
