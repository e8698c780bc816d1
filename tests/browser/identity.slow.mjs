import assert from 'node:assert/strict';
import { button, inPlay, namesIn, pressAndConfirm, sees } from './support/page.mjs';
import { KEYS, holding, playMatch } from './support/records.mjs';
import { browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const keyIn = (page) => page.evaluate(() => localStorage.getItem('brickpong.key'));
const PEOPLE = [
  { name: 'Ada', key: KEYS[0] },
  { name: 'Bo', key: KEYS[1] },
];

browserTest('a key moves by a link, after a question, and is in no URL that is sent', async (rig) => {
  await playMatch(rig, { people: PEOPLE });
  const requested = [];
  const proxy = await rig.proxy((path) => (requested.push(path), rig.server.url));
  const first = await rig.open(`${proxy.url}?me`, { script: holding(KEYS[0]) });
  await button(first, 'Use on another device').click();
  await until(() => first.$eval('#account .qr', (image) => image.naturalWidth));
  const link = await first.locator('#key-link').inputValue();

  const second = await rig.open(link, { script: holding(KEYS[1]) });
  await sees(second, '#key-import [role=alert]', /replaces the key in this browser \(.Bo., 1 match\)/);
  assert.equal(new URL(second.url()).hash, '');
  await button(second, 'Cancel').click();
  await sees(second, '#me h1', 'Bo');

  await second.goto(link);
  await button(second, 'Replace my key').click();
  await sees(second, '#me h1', 'Ada');
  assert.equal(await keyIn(second), KEYS[0]);
  await second.getByRole('link', { name: 'Back' }).click();
  assert.equal(await second.getByLabel('Your name').inputValue(), 'Ada');

  await second.goto(link.slice(0, -1));
  await sees(second, '#key-import', 'incomplete');
  assert.equal(await keyIn(second), KEYS[0]);
  assert.ok(requested.some((path) => path.endsWith('/api/qr')));
  assert.deepEqual(
    requested.filter((path) => KEYS.some((key) => path.includes(key.slice(0, -1)))),
    [],
  );
});

browserTest('a player is forgotten once they confirm, and the others keep the match', async (rig) => {
  const { id, participants } = await playMatch(rig, { people: PEOPLE });
  const page = await rig.open('?me', { script: holding(KEYS[0]), expectedError: /status of 404/ });
  await pressAndConfirm(page, 'Forget me', 'Cancel');
  await page.reload();
  await sees(page, '#matches .own', 'Ada');

  await pressAndConfirm(page, 'Forget me', 'Yes, forget me');
  await sees(page, '#home');
  assert.equal(await keyIn(page), null);
  await page.goto(`${rig.server.url}?player=${participants[0].player}`);
  await sees(page, '#profile', 'asked to be forgotten');
  await page.getByRole('link', { name: 'See recent matches' }).click();
  await sees(page, '#matches .line-up');
  const byRank = await namesIn(page, '#matches :is(.seat-0, .seat-2) + *');
  assert.deepEqual(byRank.sort(), ['Anonymous', 'Bo']);
  await page.goto(`${rig.server.url}?replay=${id}`);
  await sees(page, '#scores', 'Bo');
  assert.deepEqual(await namesIn(page, '#scores :is(.seat-0, .seat-2)'), ['Anonymous', 'Bo']);
});

browserTest('with storage blocked, the page plays as a guest and says so', async ({ open }) => {
  const script = () =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('blocked', 'SecurityError');
      },
    });
  const page = await open(`#key=${KEYS[0]}`, { script });
  await button(page, 'Use this key').click();
  await sees(page, '#key-import', 'cannot be kept');
  await button(page, 'Continue').click();
  await sees(page, '#me', 'You are a guest');
  await page.getByRole('link', { name: 'Play a match' }).click();
  await inPlay(page);
});
