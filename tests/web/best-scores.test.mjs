import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeOpponents, describeTable } from '../../web/src/records/wording.js';

test('a score says the level of its bots, or their name if they had no level', () => {
  const bots = [{ bot: 'easy', level: 5 }, { bot: 'hard' }, { bot: 'easy', level: 5 }];
  const others = bots.map((bot) => ({ name: 'Bot', ...bot }));
  assert.equal(describeOpponents(others, false), 'against 1 hard bot and 2 level-5 bots');
});

test('a table says what its scores have in common', () => {
  const words = (table, team = false) => describeTable({ id: 'a', current: true, ...table }, team);
  assert.equal(words({ line_up: { people: 1, bots: 2, level: 5 } }), 'Against 1 person and 2 level-5 bots');
  assert.equal(words({ line_up: { people: 0, bots: 1, level: 13 } }, true), 'With 1 level-13 bot (normal)');
  assert.equal(words({ line_up: { people: 0, bots: 0 } }), 'Alone');
  assert.equal(words({ current: false }), 'Old rules · Mixed line-ups');
  assert.equal(words({ id: 'earlier', current: false }), 'Earlier scores, against anyone');
});
