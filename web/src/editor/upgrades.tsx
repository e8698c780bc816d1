// A run makes its own boards, so the editor shows its upgrades in their place, as a player will see them.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ModeFile, Path } from '../../types/editor';
import type { Upgrade } from '../../types/wire';
import { UpgradeCard } from '../play/run/upgrade.js';
import type { Bench } from './bench.js';
import { freeName } from './levels.js';
import { keyOf, valueAt, withValue } from './values.js';
import './upgrades.css';

const UPGRADES: Path = ['run', 'upgrades'];
/** It works as it is, and shows each part of an effect. */
const NEW_UPGRADE = {
  text: 'Each return sparks two bricks.',
  most: 3,
  effects: [{ type: 'spark', on: 'save', chance: 1, amount: 2 }],
};

/** A run makes its own boards and targets, so these keys are faults in one. */
const NOT_IN_A_RUN = ['levels', 'legend', 'targets', 'campaign', 'arrivals', 'finale'];

/** A draft that has painted levels too is at fault, and keeps its board so that none is out of sight. */
export const isRun = ({ run, levels = [] }: ModeFile) => !!run && levels.length < 2 && !levels[0]?.map;

/** The way out for a draft that has both a run and levels, which no field of the form can remove. */
export function MakeItARun({ bench: { draft } }: { bench: Bench }) {
  const { file } = draft;
  if (!file?.run || isRun(file)) return null;
  const kept = Object.entries(file).filter(([key]) => !NOT_IN_A_RUN.includes(key));
  return (
    <button class="accent" onClick={() => draft.setFile({ ...Object.fromEntries(kept), team: true })}>
      Drop the levels, and make it a run
    </button>
  );
}

/** `edit` opens the field with this key. */
export function Upgrades({
  bench: { draft, schema, subject },
  edit,
}: {
  bench: Bench;
  edit: (key: string) => void;
}) {
  const listed = valueAt(subject.file, UPGRADES);
  const upgrades: Upgrade[] = Array.isArray(listed) ? listed : [];
  const open = (index: number) => edit(keyOf([...UPGRADES, index, 'name']));
  const list = useRef<HTMLDivElement>(null);
  const count = useRef(upgrades.length);
  // A new card is the last, and the list may be longer than its box.
  useLayoutEffect(() => {
    if (upgrades.length === count.current + 1) list.current!.scrollTop = list.current!.scrollHeight;
    count.current = upgrades.length;
  });
  function add() {
    const name = freeName(
      'Upgrade',
      upgrades.length + 1,
      upgrades.map((each) => each.name),
    );
    draft.setFile(withValue(subject.file, [...UPGRADES, upgrades.length], { name, ...NEW_UPGRADE }));
    open(upgrades.length);
  }
  const most = schema.properties?.run.properties?.upgrades.maxItems ?? Infinity;
  return (
    <>
      <div id="upgrades" role="group" aria-label="Upgrades" inert={!draft.file} ref={list}>
        {upgrades.map((upgrade, index) => (
          <UpgradeCard key={index} upgrade={upgrade} onClick={() => open(index)} />
        ))}
      </div>
      <div id="board-tools" inert={!draft.file}>
        <button class="accent" disabled={upgrades.length >= most} onClick={add}>
          New upgrade
        </button>
        <small>A run makes its boards from its seed. Press a card to change its words and its effects.</small>
      </div>
    </>
  );
}
