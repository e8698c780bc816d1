import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withLabels } from '../../web/src/admin/labels.js';
import { MOST_ASKED, PlayerNames } from '../../web/src/admin/player-names.js';

test('equal names are numbered by arrival, whatever the order of the list', () => {
  const people = [
    [7, 'Ada'],
    [2, 'Ada'],
    [3, ''],
    [4, ''],
  ].map(([id, name]) => ({ id, name }));
  const labels = withLabels(people).map(({ label }) => label);
  assert.deepEqual(labels, ['Ada 2', 'Ada', '', '']);
});

test('a name is asked for once in five minutes, even if there is none', async () => {
  const asked = [];
  const names = new PlayerNames(async (player) => {
    asked.push(player);
    if (player === 'b') throw new Error('No such player.');
    return 'Ada';
  });
  const items = [{ player: 'a' }, { player: 'a' }, { player: 'b' }, { player: null }];
  for (const now of [0, 299_000]) {
    const found = (await names.addTo(items, now)).map(({ knownAs }) => knownAs);
    assert.deepEqual(found, ['Ada', 'Ada', undefined, undefined]);
  }
  assert.deepEqual(asked, ['a', 'b']);
  await names.addTo(items, 300_000);
  assert.equal(asked.length, 4);
});

test('a long list gets its names over several refreshes', async () => {
  const names = new PlayerNames(async (player) => player);
  const items = Array.from({ length: MOST_ASKED + 1 }, (_, index) => ({ player: `p${index}` }));
  const named = async () => (await names.addTo(items, 0)).filter(({ knownAs }) => knownAs).length;
  assert.deepEqual([await named(), await named()], [MOST_ASKED, MOST_ASKED + 1]);
});
