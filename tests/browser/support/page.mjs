// What a player does on a page and sees there.

import { until } from './until.mjs';

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const link = (page, name) => page.getByRole('link', { name, exact: true });

export const sees = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

export const pressReady = (page) => button(page, 'I’m ready').click();

/** Presses a button, and then the one that confirms it. */
export async function pressAndConfirm(page, name, confirmation) {
  await button(page, name).click();
  await page.getByRole('alertdialog').getByRole('button', { name: confirmation }).click();
}

/** Leaves a match that is under way, which asks first. */
export async function leaveMatch(page) {
  await link(page, 'Leave').click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Leave' }).click();
}

/** The names in a list, in order. */
export const namesIn = (page, selector) => page.locator(`${selector} .name`).allTextContents();

/** Waits until the page has drawn what it knows. A message changes the screen at once, and the court only then. */
const nextFrame = (page) => page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));

/** Waits for a match to be on the screen and past its countdown. */
export async function inPlay(page) {
  await sees(page, '#match');
  await nextFrame(page);
  await page.locator('#countdown').waitFor({ state: 'hidden' });
}

export async function ownSeat(page) {
  return Number(/seat-(\d)/.exec(await page.locator('#scores .own').getAttribute('class'))[1]);
}

/** The results table, as name and score in order of rank. */
export async function ranking(page) {
  await sees(page, '#results');
  return page.$$eval('#ranks tr', (rows) =>
    rows.map((row) => [row.querySelector('.name').textContent, row.querySelector('.points').textContent]),
  );
}

/**
 * Where the paddle at the bottom of the court is drawn, from 0 at the left wall to 1 at the right. It reads the
 * pixels, and takes only a paddle in the colour that the scoreboard gives the player.
 */
export function drawnPaddle(page) {
  return page.evaluate(() => {
    const court = document.querySelectorAll('#court canvas')[1];
    const wall = Math.round(court.width * 0.016);
    const width = court.width - 2 * wall;
    const row = new OffscreenCanvas(width, 1).getContext('2d');
    row.drawImage(court, -wall, -Math.round(wall + width * 0.988));
    const { data } = row.getImageData(0, 0, width, 1);
    const own = getComputedStyle(document.querySelector('#scores .own')).getPropertyValue('--seat');
    const inked = [];
    for (let x = 0; x < width; x++) {
      const [red, green, blue, alpha] = data.subarray(x * 4);
      if (alpha === 255 && (red << 16) + (green << 8) + blue === parseInt(own.slice(1), 16)) inked.push(x);
    }
    return inked.length > width / 10 ? (inked[0] + inked.at(-1) + 1) / 2 / width : NaN;
  });
}

/** Where a paddle of the default length stops, as shares of its wall. */
export const [LEFT_END, RIGHT_END] = [75 / 900, 825 / 900];

export const near = (share, wanted) => Math.abs(share - wanted) < 0.012;

/** Waits until a player's paddle rests at this share of the screen's court, both as drawn and on the server. */
export async function paddleRestsAt(page, watcher, share) {
  const seat = await ownSeat(page);
  // Seen from the right wall or the top one, the arena's axes run from right to left.
  await until(() => near(watcher.restingAt(seat), seat < 2 ? 1 - share : share));
  await until(async () => near(await drawnPaddle(page), share));
}

/** Holds a key until the paddle rests at this share. */
export async function holdKey(page, key, watcher, share) {
  await page.keyboard.down(key);
  await paddleRestsAt(page, watcher, share);
  await page.keyboard.up(key);
}

/** The point of the window that is this far across the court's floor. */
export async function pointAt(page, share) {
  const { x, y, width, height } = await page.locator('#court').boundingBox();
  return { x: x + width * (0.016 + 0.968 * share), y: y + height * 0.8 };
}

/** Starts a match that never ends, with one page in it, and a watcher who knows what the server does. */
export async function playAlone({ server, open, peer }, { mode = 'endless', ...options } = {}) {
  const room = await server.createRoom({ mode });
  const page = await open(`?room=${room}`, { name: 'Ada', ...options });
  const watcher = await peer({ room, spectate: true });
  await pressReady(page);
  await inPlay(page);
  return { page, watcher };
}

/** Waits until the player can swing, presses, and waits for the server to have the swing. */
export async function swingBy(page, watcher, press) {
  const swings = () => watcher.updates.filter(({ type }) => type === 'swing').length;
  await until(() => watcher.view.live);
  await nextFrame(page);
  await sees(page, '#smash[data-phase=ready]');
  const before = swings();
  await press();
  await until(() => swings() > before);
}
