import assert from 'node:assert/strict';
import axe from 'axe-core';

/** What axe finds wrong with the page as it stands, by WCAG 2.2 A and AA and its own best practices. */
export async function accessibilityFaults(page) {
  // A script that is evaluated is not held to the page's Content-Security-Policy.
  if (!(await page.evaluate(() => !!window.axe))) await page.evaluate(`${axe.source}; null`);
  return page.evaluate(async () => {
    // Text that is still fading in has less contrast than it will have.
    for (const animation of document.getAnimations())
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];
    const { violations } = await window.axe.run({ runOnly, resultTypes: ['violations'] });
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  });
}

export async function assertAccessible(page, label) {
  const faults = await accessibilityFaults(page);
  assert.ok(!faults.length, `${label}:\n${faults.join('\n')}`);
}
