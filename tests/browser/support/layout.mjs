// Checks that a page can be read and touched at a size: nothing clipped, nothing overlapping, no small target.

import assert from 'node:assert/strict';

const UPRIGHT = [
  [320, 568],
  [360, 640],
  [390, 664],
];
/** Those, the same sideways, and a tall phone both ways. */
export const PHONE_SIZES = [...UPRIGHT, [390, 844]].flatMap(([width, height]) => [
  [width, height],
  [height, width],
]);
export const TELEVISION_SIZES = [
  [960, 540],
  [1280, 720],
  [1920, 1080],
];

/** Thirty-two of the widest letter. Each number gives another name. */
export const longestName = (number = 0) => String(number).padEnd(32, 'W');

/**
 * Runs in the page, and gives a line for each fault. With a dialog open it looks only at that.
 *
 * Text may be cut short only by an ellipsis. A `.unseen` or `aria-hidden` part is not for reading, and a line of the
 * feed may be wholly out of sight. Notices are meant to cover things, as sticky parts cover what scrolls by.
 */
function findFaults() {
  const [LEAST_TARGET, SLACK] = [44, 1];
  const CONTROLS = 'a[href], button, input, select, textarea';
  const root = [...document.querySelectorAll('dialog[open]')].at(-1) ?? document.body;
  const faults = [];
  const style = (element) => getComputedStyle(element);
  const ancestry = (element) => (element ? [element, ...ancestry(element.parentElement)] : []);
  const nameOf = (element) =>
    `#${element.closest('[id]')?.id} ${element.localName} "${(element.ariaLabel ?? element.textContent).trim().slice(0, 20)}"`;

  /** What takes up room: each line of text, each control and each picture. */
  const boxes = [];
  for (const element of root.querySelectorAll('*')) {
    if (!element.checkVisibility({ visibilityProperty: true })) continue;
    if (element.closest('.unseen, [aria-hidden=true], svg')) continue;
    if (element.matches(`${CONTROLS}, img, .court, .bar`)) {
      boxes.push({ element, rect: element.getBoundingClientRect() });
    }
    for (const node of element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      const range = new Range();
      range.selectNode(node);
      // A font's box is taller than its letters, and lines that are set close share the difference.
      const size = parseFloat(style(element).fontSize);
      for (const { x, y, width, height } of range.getClientRects()) {
        const spare = Math.max(0, height - size * 0.9);
        boxes.push({ element, text: true, rect: new DOMRect(x, y + spare / 2, width, height - spare) });
      }
    }
  }

  /** Trims a box to what can be seen of it, and reports any part that scrolling cannot bring into view. */
  function visiblePart({ element, text, rect }) {
    const { top, bottom } = rect;
    let { left, right } = rect;
    let scrolls = false;
    const within = (frame, what, canScroll) => {
      const across = left < frame.left - SLACK || right > frame.right + SLACK;
      const down = !scrolls && (top < frame.top - SLACK || (!canScroll && bottom > frame.bottom + SLACK));
      if (across || down) faults.push(`${nameOf(element)} is clipped by ${what}`);
      scrolls ||= canScroll;
    };
    for (const outer of ancestry(text ? element : element.parentElement)) {
      const { overflowX, overflowY, textOverflow, position } = style(outer);
      const frame = outer.getBoundingClientRect();
      if (outer.id === 'feed' && left >= frame.right - SLACK) return null;
      if (textOverflow === 'ellipsis' && overflowX !== 'visible') {
        if (frame.width < Math.min(right - left, parseFloat(style(outer).fontSize)) - SLACK)
          faults.push(`${nameOf(element)} has no room`);
        [left, right] = [Math.max(left, frame.left), Math.min(right, frame.right)];
      }
      if (['auto', 'scroll'].includes(overflowY)) {
        within(
          new DOMRect(frame.x, frame.y - outer.scrollTop, frame.width, frame.height),
          nameOf(outer),
          true,
        );
      } else if (overflowY !== 'visible' || outer.matches('button, .button, li, .overlay, #sidebar')) {
        within(frame, nameOf(outer), false);
      }
      if (position === 'fixed') {
        within(new DOMRect(0, 0, innerWidth, innerHeight), 'the window', false);
        return { left, top, right, bottom };
      }
    }
    within(new DOMRect(0, -scrollY, document.documentElement.clientWidth, 0), 'the page', true);
    return { left, top, right, bottom };
  }

  const layerOf = (element) =>
    ancestry(element).find((outer) => {
      const { position, overflowY } = style(outer);
      const floats = position === 'sticky' || (position === 'fixed' && outer.id !== 'match');
      return floats || overflowY === 'auto' || outer.matches('.overlay');
    });
  const seen = boxes
    .map((box) => ({ ...box, layer: layerOf(box.element), rect: visiblePart(box) }))
    .filter(({ rect }) => rect);
  seen.forEach((a, index) => {
    for (const b of seen.slice(index + 1)) {
      const across = Math.min(a.rect.right, b.rect.right) - Math.max(a.rect.left, b.rect.left);
      const down = Math.min(a.rect.bottom, b.rect.bottom) - Math.max(a.rect.top, b.rect.top);
      if (across <= SLACK || down <= SLACK || a.layer !== b.layer || a.element === b.element) continue;
      const holds = (outer, inner) =>
        !outer.text && (outer.element.closest('label') ?? outer.element).contains(inner.element);
      if (!holds(a, b) && !holds(b, a)) faults.push(`${nameOf(a.element)} overlaps ${nameOf(b.element)}`);
    }
  });

  for (const { element, text, rect } of boxes) {
    const side = Math.min(rect.width, rect.height);
    if (!text && element.matches(CONTROLS) && side < LEAST_TARGET - 0.1)
      faults.push(`${nameOf(element)} is ${Math.round(side)} px to touch`);
    if (element.id === 'court' && side < Math.min(innerWidth, innerHeight) * 0.55)
      faults.push(`the court is only ${Math.round(side)} px wide`);
  }
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth)
    faults.push('the page scrolls sideways');
  return [...new Set(faults)];
}

/** The page's faults at its present size, with its text at this percentage. */
export async function layoutFaults(page, textPercent = 100) {
  await page.evaluate((percent) => {
    document.documentElement.style.fontSize = percent === 100 ? '' : `${percent}%`;
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
  }, textPercent);
  return page.evaluate(findFaults);
}

/** Takes one open page through each size and text size, and then puts it back as it was. */
export async function assertFits(page, label, sizes, textPercents) {
  const original = page.viewportSize();
  const faults = [];
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    for (const percent of textPercents) {
      const found = await layoutFaults(page, percent);
      faults.push(...found.map((fault) => `${label} at ${width}x${height}, text ${percent}%: ${fault}`));
    }
  }
  await page.evaluate(() => (document.documentElement.style.fontSize = ''));
  await page.setViewportSize(original);
  assert.ok(!faults.length, faults.join('\n'));
}

export const assertFitsPhones = (page, label) => assertFits(page, label, PHONE_SIZES, [100, 200]);
export const assertFitsTelevisions = (page, label) => assertFits(page, label, TELEVISION_SIZES, [100]);
