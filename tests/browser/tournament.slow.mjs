import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { assertAccessible } from './support/axe.mjs';
import { contestant, rankingIn, tournamentOf } from './support/contests.mjs';
import { assertFitsPhones, assertFitsTelevisions, longestName } from './support/layout.mjs';
import { button, inPlay, link, namesIn, pressAndConfirm, sees } from './support/page.mjs';
import { KEYS } from './support/records.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

const MARKUP = '<img src=x onerror=alert(1)>';
const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };
const everyone = (pages, act) => Promise.all(pages.map(act));

/** Fills in the form as an organiser would, and gives the code. */
async function create(organiser, choices, fields) {
  await link(organiser, 'Run a tournament').click();
  for (const name of choices) await organiser.getByRole('radio', { name }).check();
  for (const [label, value] of Object.entries(fields))
    await organiser.getByLabel(label, { exact: true }).last().fill(value);
  await assertAccessible(organiser, 'the form of a tournament');
  await button(organiser, 'Create the tournament').click();
  return organiser.locator('#entry-card .code').textContent();
}

async function enter(phone, name) {
  await phone.locator('#own-card').getByLabel('Your name').fill(name);
  await phone.keyboard.press('Enter');
  await sees(phone, '#own-card', 'You are in');
}

/** Gives each of these players their place at a table. */
async function setPlaces(organiser, action, places) {
  await button(organiser, action).click();
  const dialog = organiser.getByRole('dialog');
  for (const [name, place] of places) await dialog.getByRole('group', { name }).getByLabel(place).check();
  await assertAccessible(organiser, 'the dialog of places');
  await button(organiser, 'Save the result').click();
  await dialog.waitFor({ state: 'hidden' });
}

browserTest('a Swiss runs from creation to podium, on a big screen and phones', async (rig) => {
  const { server, open } = rig;
  const organiser = await open('./');
  const code = await create(organiser, [/^short/, /^Swiss/], { Name: MARKUP, Rounds: '2' });
  assert.ok(await button(organiser, 'Start').isDisabled());
  const screen = await open(await link(organiser, 'Open the big screen').getAttribute('href'));
  await sees(screen, '#way-in .code', code);

  const names = ['Ada', MARKUP, longestName()];
  const invitation = await organiser.getByLabel('Link to enter').inputValue();
  const phones = await everyone(['./', invitation, invitation], (address) =>
    open(address, { device: SMALL_PHONE }),
  );
  await phones[0].getByLabel('Room code').fill(code.toLowerCase());
  await phones[0].keyboard.press('Enter');
  await everyone(phones, (phone, index) => enter(phone, names[index]));
  await contestant(rig, { name: 'Pest', key: KEYS[0], tournament: code });
  await sees(screen, '.chips', 'Pest');
  await pressAndConfirm(organiser, 'Remove Pest', 'Remove');
  await until(async () =>
    isDeepStrictEqual((await namesIn(screen, '#screen-panels')).sort(), names.toSorted()),
  );
  await assertFitsTelevisions(screen, 'the entries');
  await assertAccessible(screen, 'the entries');

  // Nobody touches a phone from here on.
  const playRound = (round) =>
    Promise.all([
      everyone(phones, async (phone) => {
        await sees(phone, '#versus', `Round ${round} of 2`);
        await sees(phone, '#results');
        await sees(phone, '#own-card');
      }),
      sees(screen, '.table-card.playing', 'Ada'),
      sees(screen, '#live:has(.court:not(.blank)) .live-scores', 'Ada'),
    ]);
  await Promise.all([
    playRound(1),
    button(organiser, 'Start with 3 players')
      .click()
      .then(() => button(organiser, 'Hold the next round').click()),
  ]);
  await phones[0].reload();
  await everyone([screen, phones[0]], (page) => sees(page, '.stage', 'Round 2 on hold'));
  await setPlaces(organiser, 'Correct: round 1, table 1', [
    [names[0], '1st'],
    [names[1], '2nd'],
    [names[2], 'Forfeit'],
  ]);
  await sees(screen, '.table-card', 'corrected');
  await sees(phones[0], '#own-card', 'You won this round');
  await sees(phones[2], '#own-card', 'You forfeited');
  await assertFitsTelevisions(screen, 'a break');
  await assertAccessible(screen, 'a break');
  await assertFitsPhones(organiser, 'the organiser’s page');
  await assertAccessible(organiser, 'the organiser’s page');
  await Promise.all([playRound(2), button(organiser, 'Start the next round').click()]);

  const { standings, rounds } = await tournamentOf(server, code);
  const order = standings.map(({ name }) => name);
  await sees(screen, '.podium');
  assert.deepEqual(await namesIn(screen, '.podium'), order);
  await sees(phones[names.indexOf(order[0])], '#own-card', 'You won the tournament');
  await assertFitsTelevisions(screen, 'the podium');
  await assertAccessible(screen, 'the podium');

  const reader = await open(invitation, { device: SMALL_PHONE });
  await sees(reader, '#tournament h1', MARKUP);
  assert.deepEqual(
    await rankingIn(reader, '#tournament'),
    standings.map(({ name, points }) => [name, String(points)]),
  );
  const replays = await reader
    .getByRole('link', { name: /^Replay/ })
    .evaluateAll((links) => links.map(({ search }) => search));
  assert.deepEqual(
    replays.reverse(),
    rounds.map(({ matches }) => `?replay=${matches[0].id}`),
  );
  await assertFitsPhones(reader, 'the lasting page');
  await assertAccessible(reader, 'the lasting page');
  const [download] = await Promise.all([
    reader.waitForEvent('download'),
    link(reader, 'Download as CSV').click(),
  ]);
  assert.ok((await text(await download.createReadStream())).includes(MARKUP));
});

browserTest(
  'in a knockout an entrant outlasts a reload and a restart, and follows the organiser',
  async (rig) => {
    const { server, open } = rig;
    const { url } = await rig.proxy();
    const organiser = await open(url);
    const code = await create(organiser, [/^endless/, /^Knockout/], {});
    const phone = await open(`${url}?tournament=${code}`, { device: SMALL_PHONE });
    await enter(phone, 'Ada');
    await sees(organiser, '.standings', 'Ada');
    await sees(phone, '.standings', 'Ada');
    await assertAccessible(phone, 'an entrant’s page');
    await server.stop();
    await sees(phone, '.stage', 'Reconnecting');
    await server.start();
    const rival = await contestant(rig, { name: 'Bo', key: KEYS[1], tournament: code });
    await button(organiser, 'Start with 2 players').click();
    await sees(phone, '#versus', /Waiting for .Bo/);
    await assertAccessible(phone, 'the opponents');
    await sees(organiser, '.table-card', /waiting.*Waiting for .Bo. · 0:\d\d/);
    await rival.play();
    await inPlay(phone);
    await phone.reload();
    await sees(phone, '#scores .own', 'Ada');
    await phone.goBack();
    await phone.getByRole('alertdialog').getByRole('button', { name: 'Stay' }).click();

    const latecomer = await open(`?tournament=${code}`);
    await sees(latecomer, '#own-card', 'Entries have closed');
    await button(latecomer, 'Watch: round 1, table 1').click();
    await sees(latecomer, '.live-scores', 'Bo');
    await assertAccessible(latecomer, 'a table that is watched');
    const [court, stop] = await Promise.all([
      latecomer.locator('#watching .court').boundingBox(),
      button(latecomer, 'Stop watching').boundingBox(),
    ]);
    assert.ok(court.x === stop.x && court.y < stop.y, 'the court is above its button');
    await button(latecomer, 'Stop watching').click();

    await pressAndConfirm(organiser, 'Play again: round 1, table 1', 'Play again');
    await sees(phone, '#versus', 'Final');
    await rival.play();
    await inPlay(phone);
    await setPlaces(organiser, 'Decide: round 1, table 1', [
      ['Ada', '2nd'],
      ['Bo', '1st'],
    ]);
    await sees(phone, '#own-card', 'You finished 2nd of 2');
    await sees(latecomer, '.bracket .won', 'Bo');
    await link(organiser, 'Play too').waitFor({ state: 'hidden' });
    assert.deepEqual(await namesIn(latecomer, '.podium'), ['Bo', 'Ada']);

    await latecomer.goto(`${server.url}?tournament=${code}&organise`);
    await sees(latecomer, '#organiser', 'You are not the organiser');
    const { search, hash } = new URL(await organiser.getByLabel('Organiser’s link').inputValue());
    await latecomer.goto(server.url + search + hash);
    await pressAndConfirm(latecomer, 'Remove Ada', 'Remove');
    await sees(organiser, '.standings', 'removed');
    assert.ok(!latecomer.url().includes('#'));
  },
);
