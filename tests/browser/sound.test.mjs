// Only in Chromium: on a machine with no sound card, Firefox plays no note.

import assert from 'node:assert/strict';
import { playAlone } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

browserTest('a match makes sounds until it is muted, and the mute is remembered', async (rig) => {
  const script = () => {
    window.notes = 0;
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (time) {
      window.notes++;
      start.call(this, time);
    };
  };
  const { page, watcher } = await playAlone(rig, { script });
  const notes = () => page.evaluate(() => window.notes);
  await until(notes);
  await page.keyboard.press('m');
  const [heard, updates] = [await notes(), watcher.updates.length];
  await until(() => watcher.updates.slice(updates).filter(({ type }) => type === 'bounce').length >= 3);
  assert.equal(await notes(), heard);
  await page.reload();
  await page.getByRole('button', { name: 'Mute', pressed: true }).waitFor();
});
