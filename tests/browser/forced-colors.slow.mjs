import assert from 'node:assert/strict';
import { button, inPlay, pressReady, sees } from './support/page.mjs';
import { browserTest } from './support/rig.mjs';

/** Runs in the page. A control needs an edge or an underline, and a seat's mark a colour that is not the page's. */
function findInvisible() {
  const canvas = getComputedStyle(document.body).backgroundColor;
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const edged = (style) => parseFloat(style.borderTopWidth) > 0 && style.borderTopColor !== canvas;
  const controls = shown('a, button, input:not([type]), .choices label, #scores li, .state, .bar, .code b');
  const faint = [
    ...controls.filter((each) => {
      const style = getComputedStyle(each);
      return !edged(style) && style.textDecorationLine !== 'underline';
    }),
    ...shown('.mark, .wordmark > :not(.solid)').filter((each) => {
      const { backgroundColor, borderTopColor, stroke } = getComputedStyle(each);
      const text = getComputedStyle(each.closest('#court > *') ?? document.body).color;
      return ![backgroundColor, each.matches('.mark.seat-1') && borderTopColor, stroke].includes(text);
    }),
  ];
  return faint.map((each) => each.outerHTML.slice(0, 80));
}

/** What is left of an element's look when its colours are forced. */
const look = (locator) =>
  locator.first().evaluate((element) => {
    const { backgroundColor, borderTopStyle, outlineStyle } = getComputedStyle(element);
    return [backgroundColor.match(/\d+/g).slice(0, 3), borderTopStyle, outlineStyle].join();
  });

for (const colorScheme of ['dark', 'light']) {
  browserTest(`with ${colorScheme} forced colours, each control, seat and state can be seen`, async (rig) => {
    const device = { viewport: { width: 900, height: 520 }, forcedColors: 'active', colorScheme };
    const page = await rig.open('./', { name: 'Ada', device });
    const allVisible = async () => assert.deepEqual(await page.evaluate(findInvisible), []);
    const differ = async (one, other) =>
      assert.notEqual(await look(page.locator(one)), await look(page.locator(other)), `${one} and ${other}`);
    await sees(page, '#home');
    await allVisible();

    const room = await rig.server.createRoom({ mode: 'short', bots: true });
    await page.goto(`${rig.server.url}?room=${room}`);
    await sees(page, '#lobby');
    const other = await rig.peer({ room });
    other.send({ type: 'ready' });
    await sees(page, '#seats .set');
    await allVisible();
    await differ('#seats .set', '#seats .state:not(.set)');
    await differ('#settings label:has(:checked)', '#settings label:not(:has(:checked))');

    await pressReady(page);
    await inPlay(page);
    await button(page, 'Pause').click();
    await sees(page, '#paused');
    await allVisible();
    await differ('#scores .own', '#scores li:not(.own)');
    assert.match(
      await page.$eval('.target:not([hidden]) .bar', (bar) => getComputedStyle(bar).backgroundImage),
      /gradient/,
    );

    await button(page, 'Resume').click();
    await sees(page, '#results');
    await allVisible();
  });
}
