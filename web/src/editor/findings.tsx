// Says whether the draft can be played, and lists its faults and warnings. Each leads to its place.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Finding, Revision } from '../../types/editor';
import { counted } from '../format.js';
import type { Draft } from './draft.js';
import { CodeText } from './form.js';
import { isUnpainted } from './levels.js';
import { unpaintedLevels } from './painting.js';

const FLASH = { backgroundColor: ['#f0452f99', 'transparent'] };
const FLASH_MS = 900;

/** A command that faults have stopped. */
export type Refused = { revision: Revision } | null;

interface Verdict {
  state?: 'blank' | 'fault' | 'warning' | 'ready';
  line?: string;
  faults: Finding[];
  warnings: Finding[];
}

function verdictOn(draft: Draft, refused: Refused): Verdict {
  const { faults, file, revision } = draft;
  if (file?.levels?.length === 1 && isUnpainted(file.levels[0]) && !draft.canUndo)
    return { state: 'blank', line: 'Paint some bricks to begin', faults: [], warnings: [] };
  const warnings = [...unpaintedLevels(file ?? {}), ...draft.warnings];
  const count = counted(faults.length, 'fault');
  const mend = revision === refused?.revision ? `Mend this first (${count})` : `${count} to mend`;
  if (faults.length) return { state: 'fault', line: mend, faults, warnings };
  const line = warnings.length ? `Playable, with ${counted(warnings.length, 'warning')}` : 'Ready to play';
  return { state: warnings.length ? 'warning' : 'ready', line, faults, warnings };
}

/** What was found stays until the next answer, so that nothing flickers or is read out twice. */
export function useVerdict(draft: Draft, refused: Refused) {
  const verdict = useRef<Verdict>({ faults: [], warnings: [] });
  if (draft.isChecked) verdict.current = verdictOn(draft, refused);
  useLayoutEffect(() => {
    if (refused)
      for (const part of document.querySelectorAll('#findings, #first-finding'))
        part.animate(FLASH, FLASH_MS);
  }, [refused]);
  return verdict.current;
}

interface Props {
  verdict: Verdict;
  /** Why the draft is not checked, or not saved. */
  trouble: string;
}

export function Findings({
  verdict,
  trouble,
  isChecked,
  reveal,
}: Props & { isChecked: boolean; reveal: (finding: Finding) => void }) {
  const { state, line, faults, warnings } = verdict;
  // The same may be said twice about one key.
  const listed = new Map([...faults, ...warnings].map((each) => [`${each.key} ${each.message}`, each]));
  return (
    <div id="findings" class="stack" data-state={state} data-checked={String(isChecked)}>
      <b id="verdict-line" role="status">
        {line}
      </b>
      <p role="alert">{trouble || null}</p>
      <ul>
        {[...listed].map(([key, finding]) => (
          <li key={key}>
            <button class={faults.includes(finding) ? 'fault' : 'warning'} onClick={() => reveal(finding)}>
              <span>
                <CodeText text={finding.message} />
              </span>
              <small>{finding.key || `line ${finding.line}`}</small>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The one thing that matters most, for a screen where the list is far from the board. */
export function FirstFinding({ verdict: { state, line, faults, warnings }, trouble }: Props) {
  const first = faults[0] ?? warnings[0];
  return (
    <p id="first-finding" data-state={trouble ? 'fault' : state}>
      <span>
        <b>{trouble || line}</b>
        {!trouble && first && <CodeText text={`: ${first.message}`} />}
      </span>
    </p>
  );
}
