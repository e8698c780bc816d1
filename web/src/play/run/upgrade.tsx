// An upgrade as the page shows it: on a card, or as one of a build's chips.

import type { ComponentProps } from 'preact';
import type { Upgrade } from '../../../types/wire';
import { dotted } from '../../format.js';
import { HEXAGON, PLACES, emblemOf } from './emblem.js';
import './upgrade.css';

const placed = ([scale, offset]: number[]) => `translate(${offset} ${offset}) scale(${scale})`;

export function Emblem({ upgrade }: { upgrade: Upgrade }) {
  const { colour, drawing, badge } = emblemOf(upgrade);
  return (
    <svg class="emblem" viewBox="0 0 24 24" aria-hidden="true">
      <path d={HEXAGON} fill={colour} stroke="none" />
      <path d={drawing} transform={placed(PLACES.drawing)} />
      {badge && <circle cx="19" cy="19" r="5" />}
      {badge && <path d={badge} transform={placed(PLACES.badge)} stroke-width="3.4" />}
    </svg>
  );
}

/** Each item once, in the order of first appearance, with how often it appears. */
export function tallied<T>(items: T[]): [item: T, times: number][] {
  return [...new Set(items)].map((item) => [item, items.filter((each) => each === item).length]);
}

/** A button that says what an upgrade gives, and what it costs. */
export const UpgradeCard = ({
  upgrade,
  children,
  ...button
}: ComponentProps<'button'> & { upgrade: Upgrade }) => (
  <button type="button" class="upgrade" {...(button as object)}>
    <Emblem upgrade={upgrade} />
    <span class="words">
      <b dir="auto">{upgrade.name}</b> <span dir="auto">{upgrade.text}</span>{' '}
      {upgrade.price && (
        <span class="price">
          <b>Price:</b> <bdi>{upgrade.price}</bdi>
        </span>
      )}
    </span>
    {children}
  </button>
);

export const BuildChips = ({ build }: { build: Upgrade[] }) => (
  <ul class="build wrap">
    {tallied(build).map(([upgrade, times]) => (
      <li key={upgrade.name} title={dotted(upgrade.text, upgrade.price)}>
        <Emblem upgrade={upgrade} />
        <bdi>{upgrade.name}</bdi>
        {times > 1 && <b>×{times}</b>}
      </li>
    ))}
  </ul>
);
