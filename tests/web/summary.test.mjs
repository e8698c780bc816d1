import assert from 'node:assert/strict';
import { test } from 'node:test';
import { summaryOf } from '../../web/src/summary.js';

const END = 100;
const DUEL = [[3], [1]];

const stay = (name, seat, points, more) => ({
  name,
  seat,
  points,
  grant: 0,
  from: 0,
  to: END,
  left: false,
  ...more,
});
const leftAt = (to) => ({ left: true, to });

/** The match that these stays make. Its seats have nothing but what those who finished have. */
function resultOf(participants, more) {
  const seats = [0, 1, 2, 3].map((seat) => participants.find((each) => each.seat === seat && !each.left));
  const scores = seats.map((last) => (last ? last.grant + last.points : 0));
  const rankOf = (seat) => 1 + scores.filter((score, other) => seats[other] && score > scores[seat]).length;
  const stats = seats.map((last, seat) => (last ? { rank: rankOf(seat) } : null));
  const winners = stats.flatMap((each, seat) => (each?.rank === 1 ? seat : []));
  return { participants, names: seats.map((last) => last?.name ?? null), scores, stats, winners, ...more };
}

const described = ({ label, score, earned, from, left }) =>
  [label, score, earned !== score && `earned ${earned}`, !!from && 'late', left && 'left']
    .filter((part) => part !== false)
    .join(' ');
const linesOf = (result, room) => summaryOf(result, room).lines.map(described);

test('everyone has the score that the scoreboard last showed for them, and those who left come last', () => {
  const stays = [
    stay('Ada', 0, 7, { player: 'a', ...leftAt(50) }),
    stay('Mortar', 1, 0, { bot: true, ...leftAt(10) }),
    stay('Bo', 1, 4, { from: 10, grant: 5 }),
    stay('Ricochet', 0, 2, { bot: true, from: 50 }),
  ];
  assert.deepEqual(linesOf(resultOf(stays)), ['Bo 9 earned 4 late', 'Ricochet 2 late', 'Ada 7 left']);
});

test('a side or a team keeps its score when its players leave', () => {
  const ada = stay('Ada', 3, 3, leftAt(99));
  const score = (stays, more) => summaryOf(resultOf(stays, more)).score;
  assert.equal(score([ada, stay('Bo', 1, 1, leftAt(99))], { sides: DUEL }), '3–1');
  assert.equal(score([ada, stay('Bo', 1, 1)], { sides: DUEL }), '3–1');
  assert.equal(score([stay('Bo', 1, 12, leftAt(40)), { ...ada, points: 30 }], { won: false }), '30 points');
  assert.equal(score([ada, stay('Bo', 1, 1)]), '');
});

test('someone who comes back is one person, in whichever seat and under whichever name', () => {
  const stays = [
    stay('Ada', 0, 3, { player: 'a', person: 1, ...leftAt(10) }),
    stay('Bo', 1, 1, { person: 2, ...leftAt(20) }),
    stay('Bo', 0, 2, { person: 2, from: 30 }),
    stay('Ada L', 1, 4, { player: 'a', person: 3, from: 40, grant: 1 }),
  ];
  assert.deepEqual(linesOf(resultOf(stays)), ['Ada L 5 earned 7', 'Bo 2 earned 3']);
});

test('two tabs with one key are two people, and so are two guests with one name', () => {
  const tabs = [
    stay('Ada', 0, 3, { player: 'a', person: 2 }),
    stay('Ada', 1, 1, { player: 'a', person: 1, ...leftAt(10) }),
  ];
  assert.deepEqual(linesOf(resultOf(tabs)), ['Ada 2 3', 'Ada 1 left']);
  assert.match(summaryOf(resultOf(tabs)).verdict(), /Ada 2. wins/);
  const guests = [stay('Bo', 1, 1, leftAt(20)), stay('Bo', 1, 2, { from: 20 })];
  assert.deepEqual(linesOf(resultOf(guests)), ['Bo 2 2 late', 'Bo 1 left']);
});

test('those who are still in the room are known, and keep the labels that they have there', () => {
  const stays = [
    stay('Ada', 0, 10, { player: 'a', person: 1 }),
    stay('Ada', 1, 18, { player: 'gone', person: 2, ...leftAt(50) }),
    stay('Bo', 2, 5, { player: 'b', person: 3, ...leftAt(50) }),
    stay('Ada', 1, 30, { player: 'a', person: 4, from: 50 }),
  ];
  const room = [
    { id: 1, player: 'a', name: 'Ada', label: 'Ada' },
    { id: 4, player: 'a', name: 'Ada', label: 'Ada 2' },
    { id: 5, player: 'b', name: 'Bo', label: 'Bo' },
  ];
  assert.deepEqual(
    summaryOf(resultOf(stays), room).lines.map(({ label, known }) => [label, known?.id]),
    [
      ['Ada 2', 4],
      ['Ada', 1],
      ['Ada 3', undefined],
      ['Bo', 5],
    ],
  );
});

test('allies are listed side by side', () => {
  const stays = ['Ada', 'Bo', 'Cy', 'Di'].map((name, seat) => stay(name, seat, 0));
  const sides = [
    [3, 0],
    [1, 2],
  ];
  assert.deepEqual(linesOf(resultOf(stays, { sides })), ['Di 0', 'Ada 0', 'Bo 0', 'Cy 0']);
});

test('a match that version 0.1.0 stored lists its seats', () => {
  const match = resultOf([stay('Ada', 0, 5), stay('Ada', 2, -1)]);
  for (const participants of [undefined, []]) {
    assert.deepEqual(linesOf({ ...match, participants }), ['Ada 5', 'Ada 2 -1']);
  }
});
