// Which seats are in play, and which are allies. It does not touch the DOM.

/** A mode's rules or listing, or a match's result. */
export type Sided = { sides?: number[][] };

const EACH_ALONE = [[0], [1], [2], [3]];

/** The seats of each side. A seat that is in none is a plain wall. */
export function sidesOf({ sides }: Sided) {
  return sides?.length ? sides : EACH_ALONE;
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
