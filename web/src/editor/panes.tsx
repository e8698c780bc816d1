// The tabs beside the board: the rules, the level, the TOML and the simulation.

import type { ComponentChildren, TargetedEvent } from 'preact';
import { useRef } from 'preact/hooks';
import type { Bench } from './bench.js';
import type { Draft } from './draft.js';
import { Fields, LevelPane } from './form.js';
import { SimulationPane } from './simulation.js';
import './panes.css';

const LABELS = { rules: 'Rules', level: 'Level', source: 'TOML', simulation: 'How does it play?' };
export type Tab = keyof typeof LABELS;
const TABS = Object.keys(LABELS) as Tab[];
/** Typing after a pause this long is another step to undo. */
const PAUSE_MS = 1500;

interface PanesProps {
  bench: Bench;
  tab: Tab;
  choose: (tab: Tab) => void;
  /** Resolves once the draft is checked. */
  settle: () => Promise<void>;
}

export function Panes({ bench, tab, choose, settle }: PanesProps) {
  // A hidden pane is given the element that it last had, so it keeps its folds and costs nothing to redraw.
  const panes = useRef<Partial<Record<Tab, ComponentChildren>>>({}).current;
  const opened = useRef({ tab, times: 0 }).current;
  if (tab !== opened.tab) Object.assign(opened, { tab, times: opened.times + 1 });
  panes[tab] = {
    rules: <Fields bench={bench} />,
    level: <LevelPane bench={bench} />,
    source: <SourcePane draft={bench.draft} />,
    simulation: <SimulationPane bench={bench} settle={settle} visit={opened.times} />,
  }[tab];
  function press({ key }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = step && TABS.at((TABS.indexOf(tab) + step) % TABS.length);
    if (!next) return;
    choose(next);
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div id="panes">
      <div role="tablist" class="wrap" aria-label="Settings" onKeyDown={press}>
        {TABS.map((id) => (
          <button
            key={id}
            id={`tab-${id}`}
            role="tab"
            aria-selected={id === tab}
            tabIndex={id === tab ? 0 : -1}
            onClick={() => choose(id)}
          >
            {LABELS[id]}
          </button>
        ))}
      </div>
      {TABS.map((id) => (
        <div key={id} role="tabpanel" aria-label={LABELS[id]} hidden={id !== tab}>
          {panes[id]}
        </div>
      ))}
    </div>
  );
}

/** Selects a line of the TOML, counted from 1. */
export function focusLine(line: number) {
  const text = document.getElementById('source') as HTMLTextAreaElement;
  const lines = text.value.split('\n');
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  text.focus({ preventScroll: true });
  text.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  document.getElementById('line-numbers')?.children[line - 1]?.scrollIntoView({ block: 'center' });
}

/** The draft's text, with the lines that have faults marked. */
function SourcePane({ draft }: { draft: Draft }) {
  const { revision, faults, warnings } = draft;
  const burst = useRef({ typedAt: 0 });
  function type({ timeStamp, currentTarget }: TargetedEvent<HTMLTextAreaElement>) {
    if (timeStamp - burst.current.typedAt > PAUSE_MS) burst.current = { typedAt: 0 };
    burst.current.typedAt = timeStamp;
    draft.setSource(currentTarget.value, burst.current);
  }
  const numbers = revision.source.split('\n').map((_, index) => {
    const [fault, warning] = [faults, warnings].map((list) => list.find(({ line }) => line === index + 1));
    return (
      <div key={index} class={fault ? 'fault' : warning && 'warning'} title={(fault ?? warning)?.message}>
        {index + 1}
      </div>
    );
  });
  // Typing into text that lacks the latest change would lose that change.
  const isBehind = revision.stale === 'source';
  return (
    <>
      <div id="source-frame">
        <div id="line-numbers" aria-hidden="true">
          {numbers}
        </div>
        <textarea
          id="source"
          aria-label="The mode as TOML"
          wrap="off"
          spellcheck={false}
          autocapitalize="off"
          // Safari has a property of this name that takes any text for true, so the attribute is set itself.
          ref={(text) => text?.setAttribute('autocorrect', 'off')}
          rows={numbers.length + 1}
          readOnly={isBehind}
          value={revision.source}
          onInput={type}
        />
      </div>
      {isBehind && <small>Waiting for the server to write your latest change…</small>}
    </>
  );
}
