// What an operator does in the console.

import { button, link, sees } from './page.mjs';
import { ADMIN_TOKEN } from './server.mjs';

/** Signs in, and gives the page. */
export async function openConsole({ open }, url, options) {
  const page = await open(url, options);
  await signIn(page, ADMIN_TOKEN);
  await sees(page, '#health', 'up');
  return page;
}

export async function signIn(page, token) {
  await page.getByLabel('Token').fill(token);
  await button(page, 'Sign in').click();
}

export async function goTo(page, name) {
  await page.locator('#pages a', { hasText: name }).click();
  await sees(page, 'h1', name);
}

export const row = (page, text) => page.locator('tbody tr', { hasText: text });

/** Presses the action whose label starts with `verb`, within a row or the page, and gives its dialog. */
export async function begin(page, place, verb) {
  await place.getByRole('button', { name: new RegExp(`^${verb}`) }).click();
  return page.locator('dialog[open]');
}

/** Gives the reason, confirms by the keyboard, and waits for the server to have done it. */
export async function confirm(dialog, reason = '') {
  await dialog.getByLabel('Reason').fill(reason);
  await dialog.getByLabel('Reason').press('Enter');
  await dialog.waitFor({ state: 'detached' });
}

export const act = async (page, place, verb, reason) => confirm(await begin(page, place, verb), reason);

/** Searches the rooms, and opens the one with this code. */
export async function openRoom(page, search, code) {
  await goTo(page, 'Rooms');
  await page.getByLabel('Search').fill(search);
  await page.waitForFunction(() => document.querySelectorAll('tbody tr').length === 1);
  await link(page, code).click();
}

/** Asks the console's API, as a script would. */
export async function adminGet({ consoleUrl }, path) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  return (await fetch(`${consoleUrl}/api/${path}`, { headers })).json();
}

export async function adminPost({ consoleUrl }, path, body) {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const answer = await fetch(`${consoleUrl}/api/${path}`, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
  });
  if (!answer.ok) throw new Error(await answer.text());
}
