// Which seats are in play, and which are allies. It does not touch the DOM.

/** A mode's rules or listing, or a match's result. */
export type Sided = { sides?: number[][]; team?: boolean; won?: boolean | null };

const EACH_ALONE = [[0], [1], [2], [3]];

/**
 * The seats of each side. A seat that is in none is a plain wall. A team's `sides` only says which seats it has, as
 * each of them can miss another's ball. A result is a team's if it says whether it was `won`.
 */
export function sidesOf({ sides, team, won }: Sided) {
  if (!sides?.length) return EACH_ALONE;
  return team || won != null ? sides.flat().map((seat) => [seat]) : sides;
}

/** A seat and its allies. */
export function sideOf(sided: Sided, seat: number): number[] {
  return sidesOf(sided).find((side) => side.includes(seat)) ?? [seat];
}

/** False for a seat and itself. */
export function areAllies(sided: Sided, seat: number, other: number | null | undefined): boolean {
  return other != null && other !== seat && sideOf(sided, seat).includes(other);
}

/** Whether the sides compete to meet one target. Its progress is then the leader's. */
export function isRace({ sides = [], targets }: Sided & { targets: string[] }): boolean {
  return sides.length > 1 && targets.length === 1;
}
