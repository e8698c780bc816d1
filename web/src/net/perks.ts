// What a seat's upgrades change in a run, as far as motion goes.

import type { Arena, Extras, Perks, Player } from '../../types/wire';

/** In a run, the kind of the cells that the boss is made of. */
export const BOSS_KIND = 1;

const NO_PERKS: Perks = { damage: 1, speed: 1000, length: 1000, twin: 0, magnet: 0 };

export const perksOf = ({ builds }: Extras, seat?: number | null): Perks =>
  builds?.[seat ?? -1]?.perks ?? NO_PERKS;

/** A player, and then their mirrored twin if they have one. */
export function paddlesOf({ size }: Arena, player: Player, { twin }: Perks): Player[] {
  if (!twin) return [player];
  const { paddle, standing } = player;
  return [
    player,
    {
      ...player,
      paddle: { position: size - paddle.position, velocity: -paddle.velocity },
      standing: { ...standing, length: Math.floor((standing.length * twin) / 1000) },
    },
  ];
}

export const isTrap = (kind: string) => kind === 'narrow' || kind === 'bolt';
