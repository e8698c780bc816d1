// Modes' ids, titles and addresses. A shared mode goes by its id in rooms, records and tournaments, and people see
// its title instead.

import type { ModeListing } from '../types/wire';

/** Every draft that is tried has this id, as has the row of a player's totals that adds up all players' modes. */
export const DRAFT_ID = '0'.repeat(20);

/** Those that this page has heard of. */
const titles = new Map([[DRAFT_ID, 'draft']]);

export const isSharedId = (mode: string) => /^[0-9a-f]{20}$/.test(mode);

export const rememberTitle = (id: string, title: string) => void titles.set(id, title);

/** What people call the mode that the server calls this. */
export const modeTitle = (mode: string) => titles.get(mode) ?? (isSharedId(mode) ? 'custom board' : mode);

export const modeAddress = (mode: string) => `?mode=${encodeURIComponent(mode)}`;

/** The journey whose map is at the address of this name. */
export const CAMPAIGN = 'campaign';

export const journeyAddress = (mode: string) =>
  mode === CAMPAIGN ? mode : `${CAMPAIGN}?journey=${encodeURIComponent(mode)}`;

export const editorAddress = (mode: string) => `?edit=${encodeURIComponent(mode)}`;

/** Who plays whom, as in "2 v 2". Null where each of four plays alone. */
export function matchUp({ team, sides }: ModeListing) {
  return team ? 'team' : sides?.map(({ length }) => length).join(' v ') || null;
}
