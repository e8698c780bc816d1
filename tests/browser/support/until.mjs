import { setTimeout as sleep } from 'node:timers/promises';

/** Only a failing test waits this long. */
export const PATIENCE_MS = 60_000;

/** Waits until `check` gives something truthy, and gives that. */
export async function until(check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(40)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`never came true: ${check}`);
}
