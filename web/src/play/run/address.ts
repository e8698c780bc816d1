// The address that starts a run, and gives a friend the same seed.

export const BUILT_IN_RUN = 'run';
const MOST_SEED = 2 ** 32 - 1;

export const runAddress = (mode: string, seed: number) =>
  `?run&seed=${seed}${mode === BUILT_IN_RUN ? '' : `&mode=${encodeURIComponent(mode)}`}`;

/** With no seed the server draws one. It throws if the link has a seed that no run can have. */
export function runIn(query: URLSearchParams) {
  const seed = query.get('seed');
  if (seed != null && !(/^\d+$/.test(seed) && Number(seed) <= MOST_SEED))
    throw new Error(`This link is damaged: a seed is a whole number from 0 to ${MOST_SEED}.`);
  return { mode: query.get('mode') || BUILT_IN_RUN, seed: seed == null ? undefined : Number(seed) };
}
