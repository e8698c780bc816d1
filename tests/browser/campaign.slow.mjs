import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { assertAccessible } from './support/axe.mjs';
import { assertFitsPhones } from './support/layout.mjs';
import { button, inPlay, link, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';

const SHORT_CAMPAIGN = fileURLToPath(new URL('../modes/journey', import.meta.url));

browserTest(
  'stars open the map, follow the key to another device, and go to the friend who plays along',
  async ({ open }) => {
    const laptop = await open('campaign', { name: 'Ada' });
    await sees(laptop, '#star-count', '0 of 5 stars');
    await sees(laptop, '#next-board', 'Win within 0:02');
    await laptop.getByRole('button', { name: /^2\. Second wind/ }).click();
    await sees(laptop, 'dialog', 'Win board 1 to open it');
    await button(laptop, 'Close').click();
    await button(laptop, 'Play').click();
    await sees(laptop, '#results', 'Next: 2. Second wind');
    await laptop.getByRole('img', { name: '2 of 3 stars' }).waitFor();
    await assertAccessible(laptop, 'a board that is won');
    await button(laptop, 'Try again').click();
    await inPlay(laptop);
    await laptop.keyboard.press('p');
    await sees(laptop, '#paused');
    assert.doesNotMatch(await laptop.locator('#paused').textContent(), /Resumes within/);
    await button(laptop, 'Resume').click();
    await button(laptop, 'Next board').click();
    await sees(laptop, '#results', 'Next: 3. Third degree');
    await link(laptop, 'Map').click();
    await sees(laptop, '#star-count', '3 of 5 stars');

    const key = await laptop.evaluate(() => localStorage.getItem('brickpong.key'));
    const script = `location.host && localStorage.setItem('brickpong.key', '${key}')`;
    const phone = await open('campaign', { name: 'Ada', device: PHONE, script });
    await sees(phone, '#next-board', '3. Third degree');
    await assertFitsPhones(phone, 'the map');
    await assertAccessible(phone, 'the map');
    await button(phone, 'With friends').tap();
    await sees(phone, '#lobby', '3. Third degree');
    const friend = await open(await phone.locator('#invite-link').inputValue(), { name: 'Bo' });
    await sees(friend, '#lobby', 'Clear the board');
    await button(phone, 'Start now').tap();
    await sees(phone, '#verdict', 'Not this time');
    await assertFitsPhones(phone, 'a board that is lost');
    await button(phone, 'Choose a board').tap();
    await button(phone, '2. Second wind').tap();
    await sees(friend, '#lobby', '2. Second wind');
    await button(phone, 'Start now').tap();
    await sees(friend, '#verdict', 'Board won!');
    await link(friend, 'Map').click();
    await sees(friend, '#next-board', '3. Third degree');
  },
  { modes: SHORT_CAMPAIGN },
);

browserTest(
  'the lobby’s list marks the boards that the host has not reached, and a refusal says why',
  async ({ open }) => {
    const page = await open('campaign', { name: 'Ada', device: PHONE });
    await button(page, 'With friends').tap();
    await button(page, 'Choose a board').tap();
    await sees(page, '.board-list');
    const locked = page.locator('.board-list button', { hasText: 'Locked for you' });
    assert.deepEqual(await locked.locator('span').allTextContents(), ['2. Second wind', '3. Third degree']);
    await assertFitsPhones(page, 'the list of boards');
    await assertAccessible(page, 'the list of boards');
    await locked.last().tap();
    await sees(page, '#toasts p', 'Board 3 is not open yet');
  },
  { modes: SHORT_CAMPAIGN },
);
