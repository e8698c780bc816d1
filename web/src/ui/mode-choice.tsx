// Choosing a mode: one of those on offer, or a shared one.

import { useState } from 'preact/hooks';
import type { ModeDetails } from '../../types/editor';
import type { ModeListing } from '../../types/wire';
import { Choice } from './dialog.js';
import { ActionButton } from './requests.js';

export const defaultFirst = (modes: ModeListing[]) =>
  [...modes].sort((a, b) => Number(b.default) - Number(a.default));

/** Who plays whom, as in "2 v 2". Null where each of four plays alone. */
export function matchUp({ team, sides }: ModeListing) {
  return team ? 'team' : sides?.map(({ length }) => length).join(' v ') || null;
}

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

/** Opens a dialog that is fetched on first use. `choose` may throw, to refuse the mode and say why. */
export function SharedModeButton({ id, choose }: { id?: string; choose: (mode: ModeDetails) => void }) {
  const [chunk, setChunk] = useState<typeof import('./shared-modes.js') | null>(null);
  return (
    <>
      <ActionButton id={id} class="link" action={async () => setChunk(await import('./shared-modes.js'))}>
        Use a shared board
      </ActionButton>
      {chunk && <chunk.SharedModeDialog choose={choose} onClose={() => setChunk(null)} />}
    </>
  );
}
