// The action by key, mouse and gamepad, and the lessons of a first match. touch.test.mjs has the fingers.

import assert from 'node:assert/strict';
import { LEFT_END, holdKey, inPlay, playAlone, pointAt, sees, swingBy } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

/** Gives the page a gamepad, and records what passes too quickly for a test to see. */
function script() {
  window.pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
  navigator.getGamepads = () => [window.pad];
  window.phases = new Set();
  new MutationObserver(([{ target }]) => window.phases.add(target.dataset.phase)).observe(document, {
    subtree: true,
    attributeFilter: ['data-phase'],
  });
}

browserTest('a key, a click and a gamepad each swing once, however long they are held', async (rig) => {
  const { page, watcher } = await playAlone(rig, { mode: 'swing', script });
  const { x, y } = await pointAt(page, 0.5);
  const presses = [
    () => page.keyboard.down('Space'),
    () => page.keyboard.down('ArrowUp'),
    () => page.mouse.move(x, y).then(() => page.mouse.down()),
    () => page.evaluate(() => (window.pad.buttons[0].pressed = true)),
  ];
  for (const press of presses) await swingBy(page, watcher, press);
  await sees(page, '#smash[data-phase=ready]');
  // This is the key's repeat.
  await page.keyboard.down('Space');
  await holdKey(page, 'ArrowLeft', watcher, LEFT_END);
  assert.equal(watcher.updates.filter(({ type }) => type === 'swing').length, presses.length);
  assert.ok(await page.evaluate(() => window.phases.has('recovering')), 'the recovery was shown');
});

browserTest('a first match teaches one thing at a time, and nothing twice', async (rig) => {
  const { page, watcher } = await playAlone(rig, { mode: 'swing' });
  const lessons = () => page.locator('#lessons p:visible').allInnerTexts();
  await until(async () => /^[^,]*to move$/.test(await lessons()));
  await holdKey(page, 'ArrowLeft', watcher, LEFT_END);
  await until(async () => /^Space as the ball lands/.test(await lessons()));
  await page.reload();
  await inPlay(page);
  assert.match(await until(async () => (await lessons())[0]), /^Space/);
});
