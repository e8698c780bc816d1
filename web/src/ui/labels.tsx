// The small things that name a person, a mode or a seat.

import type { ComponentChildren, ComponentProps } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { ModeListing } from '../../types/wire';
import { requestJson } from '../api.js';
import { Palette } from '../draw/palette.js';
import { setPlayerName, takeLinkedName } from '../identity.js';
import { DRAFT_ID, isSharedId, matchUp, modeTitle, rememberTitle } from '../modes.js';
import type { Sided } from '../sides.js';

export const CROSS = 'M6 6l12 12M18 6L6 18';

/** A person's name. It cannot reorder the text around it, and its tooltip has it whole where it is cut short. */
export const Name = ({ name }: { name: string }) => (
  <bdi class="name" title={name}>
    {name}
  </bdi>
);

/** In a list: a name over its small print. */
export const NameLine = ({ name, note }: { name: string; note: ComponentChildren }) => (
  <div class="grow">
    <Name name={name} />
    <small>{note}</small>
  </div>
);

const titleRequests = new Map<string, Promise<void>>();

/** Resolves once `modeTitle` knows all that it will about this mode. It never rejects. */
export async function loadTitle(mode: string) {
  if (isSharedId(mode) && mode !== DRAFT_ID && !titleRequests.has(mode)) {
    const request = requestJson<{ title: string }>(`modes/${mode}`).then(
      ({ title }) => rememberTitle(mode, title),
      // A withdrawn mode has no title any more.
      () => {},
    );
    titleRequests.set(mode, request);
  }
  await titleRequests.get(mode);
}

export function useModeTitle(mode: string) {
  const [, setKnown] = useState(modeTitle(mode));
  useLayoutEffect(() => void loadTitle(mode).then(() => setKnown(modeTitle(mode))), [mode]);
  return modeTitle(mode);
}

export function ModeTitle({ mode, as: Tag = 'span' }: { mode: string; as?: 'span' | 'b' }) {
  return (
    <Tag class="mode" dir="auto">
      {useModeTitle(mode)}
    </Tag>
  );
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

/** A seat's shape, in its colour. */
export const SeatMark = ({ seat }: { seat: number }) => <i class={`mark seat-${seat}`} />;

/** A line drawing in the colour of the text. `path` is an SVG path in a square of 24. */
export const Icon = ({ path }: { path: string }) => (
  <svg viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);

/** A style that gives the seats within an element the colours that they have on this mode's court. */
export function sideColours(sided: Sided) {
  const palette = new Palette(sided);
  return Object.fromEntries([0, 1, 2, 3].map((seat) => [`--colour-${seat}`, palette.of(seat)]));
}

/** Seats' marks side by side: all four, unless `seats` says which. */
export const Marks = ({ seats = [0, 1, 2, 3], how = '' }: { seats?: number[]; how?: string }) => (
  <span class={`marks ${how}`}>
    {seats.map((seat) => (
      <SeatMark key={seat} seat={seat} />
    ))}
  </span>
);

/** The field for the player's own name, which is kept as it is typed. */
export function NameInput(input: ComponentProps<'input'>) {
  const [name] = useState(takeLinkedName);
  return (
    <input
      maxLength={32}
      dir="auto"
      spellcheck={false}
      placeholder="Type a name"
      defaultValue={name}
      onInput={(event) => setPlayerName(event.currentTarget.value)}
      {...input}
    />
  );
}
