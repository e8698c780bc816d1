// Each screen's own test runs axe on it.

import assert from 'node:assert/strict';
import { accessibilityFaults } from './support/axe.mjs';
import { browserTest } from './support/rig.mjs';

browserTest('axe finds a button with no name, and text that is too faint', async ({ open }) => {
  const page = await open('./');
  await page.$eval('main', (main) => {
    const [button, text] = ['button', 'p'].map((tag) => document.createElement(tag));
    button.id = 'nameless';
    Object.assign(text, { id: 'faint', textContent: 'Hard to read' });
    text.style.cssText = 'position: fixed; top: 0; z-index: 99; color: #ccc; background: #fff';
    main.append(button, text);
  });
  const faults = (await accessibilityFaults(page)).join('\n');
  assert.match(faults, /^button-name at #nameless/m);
  assert.match(faults, /^color-contrast at #faint/m);
});
