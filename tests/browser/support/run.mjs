import { sees } from './page.mjs';

/** Waits until the offer before this board takes presses, and gives the names on its cards. */
export async function offered(page, next) {
  await sees(page, '#offer[data-ready=true]', next);
  return page.locator('#offer .words > b').allTextContents();
}
