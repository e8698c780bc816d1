import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { button, namesIn, pressAndConfirm, pressReady, sees } from './support/page.mjs';
import { PHONE, browserTest } from './support/rig.mjs';
import { until } from './support/until.mjs';

// Eight pages are painted at once, so they are small and calm.
const TELEVISION = { viewport: { width: 960, height: 540 }, reducedMotion: 'reduce' };
const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 }, reducedMotion: 'reduce' };
const NAMES = ['Ada', 'Bo', 'Cleo', 'Dmitri', 'Esme', 'Farid', 'Ada'];

/** The evening's table, worked out from the stored matches: matches, wins and points, by player id. */
function tallyOf(records) {
  const totals = {};
  for (const { participants, winners } of records) {
    for (const { player, seat, points, left } of participants.filter(({ bot }) => !bot)) {
      const total = (totals[player] ??= { matches: 0, wins: 0, points: 0 });
      total.matches++;
      total.wins += Number(!left && winners.includes(seat));
      total.points += points;
    }
  }
  return totals;
}

/** The same, as a page shows it, by name. */
function shownTally(page, selector) {
  return page.$$eval(`${selector} .tally li`, (rows) =>
    rows.map((row) => {
      const [matches, wins, points] = ['.played', '.wins', '.earned'].map((part) =>
        parseInt(row.querySelector(part).textContent.replace('−', '-').replace(',', '')),
      );
      return [row.querySelector('.name').textContent, { matches, wins, points }];
    }),
  );
}

browserTest('a big screen hosts seven phones for an evening, under one code', async (rig) => {
  const { server, open, proxy } = rig;
  const base = (await proxy()).url;
  const screen = await open(base, { device: TELEVISION });
  await button(screen, 'Create a room').click();
  await screen.getByRole('radio', { name: /^short/i }).check();
  await screen.getByRole('radio', { name: /^Big screen/ }).check();
  await button(screen, 'Create').click();
  await screen.getByRole('radio', { name: 'Take turns' }).check();
  const code = await screen.locator('#sidebar .code').textContent();
  assert.equal(screen.url(), `${base}?watch=${code}`);

  /** By the name that the screens show, and their player ids likewise. */
  const [phones, players] = [{}, {}];
  for (const name of NAMES) {
    const label = name in phones ? `${name} 2` : name;
    phones[label] = await open(`${base}?room=${code}`, { name, device: SMALL_PHONE });
    await sees(phones[label], '#lobby li:has-text("you") .name', label);
    const key = await phones[label].evaluate(() => localStorage.getItem('brickpong.key'));
    const me = await fetch(`${server.url}api/me`, { headers: { authorization: `Bearer ${key}` } });
    players[label] = (await me.json()).player;
  }

  const shows = (selector, names) =>
    until(async () => isDeepStrictEqual(await namesIn(screen, selector), names));
  const queueIs = (...names) => shows('#sidebar .queue-chips', names);
  async function showsTheWayIn() {
    await sees(screen, '#sidebar .code', code);
    await until(() => screen.$eval('#sidebar .qr', (image) => image.checkVisibility() && image.naturalWidth));
  }
  const records = [];
  async function finish(mode) {
    await sees(screen, '#results #series', `${mode} · match ${records.length + 1}`);
    await showsTheWayIn();
    const id = new URL(await screen.$eval('#watch-replay', (link) => link.href)).searchParams.get('replay');
    const stored = await until(() =>
      fetch(`${server.url}api/matches/${id}`).then((it) => it.ok && it.json()),
    );
    records.push(stored);
    return (await namesIn(screen, '#ranks')).sort();
  }
  async function changeMode(mode) {
    await button(screen, 'Change mode').click();
    await screen.getByRole('button', { name: new RegExp(`^${mode}`, 'i') }).click();
    for (const phone of Object.values(phones)) await sees(phone, '#lobby-mode', mode);
  }

  // The first four play, and the other three take their turn.
  await queueIs('Esme', 'Farid', 'Ada 2');
  await sees(phones.Farid, '#lobby .turn', 'number 2 in the queue');
  await Promise.all(NAMES.slice(0, 4).map((name) => pressReady(phones[name])));
  await sees(screen, '#match');
  await showsTheWayIn();
  assert.deepEqual(await finish('short'), ['Ada', 'Bo', 'Cleo', 'Dmitri']);
  const seated = await namesIn(screen, '#next-players');
  const waiting = await namesIn(screen, '#sidebar .queue-chips');
  assert.deepEqual([...seated, ...waiting].sort(), Object.keys(phones).sort());
  assert.ok(['Esme', 'Farid', 'Ada 2'].every((name) => seated.includes(name)));
  await button(phones.Esme, 'Rematch').waitFor();

  // A reload keeps a place in the queue, and the host's role.
  await phones[waiting[0]].reload();
  await sees(phones[waiting[0]], '#results .turn', 'next in the queue');
  await screen.reload();
  await changeMode('blitz');
  await queueIs(...waiting);
  await screen.getByRole('radio', { name: 'Winner stays' }).check();
  await button(screen, 'Start now').click();
  assert.deepEqual(await finish('blitz'), seated.sort());
  const winners = await namesIn(screen, '#ranks .winner');
  if (winners.length === 1) assert.ok((await namesIn(screen, '#next-players')).includes(winners[0]));

  // A kick holds, also after the restart below.
  await button(screen, 'Room').click();
  await pressAndConfirm(screen, 'Kick Farid', 'Kick');
  await button(screen, 'Close').click();
  const kicked = phones.Farid;
  delete phones.Farid;
  await sees(kicked, '#failure', 'The host has removed you');

  // The server restarts in mid-match. The host has paused it, so that a slow machine cannot miss the moment.
  await changeMode('shift');
  const [lastSeated, lastWaiting] = [await namesIn(screen, '#seats'), await namesIn(screen, '#queue')];
  await button(screen, 'Start now').click();
  await button(screen, 'Pause').click();
  await sees(screen, '#paused');
  await server.stop();
  await sees(screen, '#reconnecting');
  await server.start();
  for (const page of [screen, ...Object.values(phones)])
    await page.locator('#reconnecting').waitFor({ state: 'hidden' });
  await queueIs(...lastWaiting);
  await kicked.goto(`${base}?room=${code}`);
  await sees(kicked, '#failure', 'You were removed from this room');
  await button(screen, 'Resume').click();
  assert.deepEqual(await finish('shift'), lastSeated.sort());

  const totals = tallyOf(records);
  const expected = Object.fromEntries(
    Object.entries(players).map(([label, player]) => [label, totals[player]]),
  );
  const shown = await shownTally(screen, '#sidebar');
  assert.deepEqual(Object.fromEntries(shown), expected);
  const wins = shown.map(([, total]) => total.wins);
  assert.deepEqual(
    wins,
    wins.toSorted((a, b) => b - a),
  );
  for (const phone of Object.values(phones)) {
    await sees(phone, '#results #series', 'match 3');
    assert.deepEqual(await shownTally(phone, '#results'), shown);
    assert.equal(phone.url(), `${base}?room=${code}`);
  }
});
