// What an author does in the editor and sees there. Rows and columns count from 1.

import { sees } from './page.mjs';

export const cell = (page, row, column) =>
  page.locator(`#cells > :nth-child(${row}) > :nth-child(${column})`);

/** What a screen reader says is in a cell. */
export const contentsOf = async (page, row, column) =>
  (await cell(page, row, column).getAttribute('aria-label')).replace(/^.*?: /, '');

/** Chooses a brush or a symmetry. */
export const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();

export const openTab = (page, name) => page.getByRole('tab', { name }).click();

export async function middleOf(page, [row, column]) {
  const { x, y, width, height } = await cell(page, row, column).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Presses the mouse on the first cell, and lets go on the last. */
export async function drag(page, ...cells) {
  await page.locator('#board').scrollIntoViewIfNeeded();
  for (const [index, place] of cells.entries()) {
    const { x, y } = await middleOf(page, place);
    await page.mouse.move(x, y);
    if (!index) await page.mouse.down();
  }
  await page.mouse.up();
}

/** Waits for the server to have checked the latest change, with this verdict. */
export const verdictIs = (page, text) => sees(page, '#findings[data-checked=true] #verdict-line', text);
