import assert from 'node:assert/strict';
import { test } from 'node:test';
import { announcementsOf } from '../../web/src/play/announcements.js';
import { ago, formatTime, hearts, roomCode, signed } from '../../web/src/format.js';

test('a code is found in what people type or paste', () => {
  for (const typed of [
    'bcdfgh',
    ' BCD fgh ',
    'bcd-fgh',
    'http://10.0.0.2:8080/pong/?room=BCDFGH',
    '?a=1&watch=bcdfgh',
  ]) {
    assert.equal(roomCode(typed), 'BCDFGH', typed);
  }
});

test('numbers read as people write them', () => {
  assert.deepEqual([0, 59.9, 60, 754].map(formatTime), ['0:00', '0:59', '1:00', '12:34']);
  assert.deepEqual([-100, -1234567, 2500].map(signed), ['−100', '−1,234,567', '+2,500']);
  assert.deepEqual([-5, 120e3, 3600e3, 2 * 86400e3].map(ago), [
    'just now',
    '2 min ago',
    '1 hour ago',
    '2 days ago',
  ]);
});

const setup = {
  seat: 0,
  physics_hz: 10,
  rules: { kinds: [], targets: ['Find the key'], levels: ['hall', 'cellar'], events: ['gem'] },
};
const quiet = {
  events: [],
  targets: [{ done: false }],
  players: [{ standing: { out: false } }, { standing: { out: false } }],
  meters: { lives: 2, time_left: 101, backlog: 3, backlog_threshold: 3, finale: false, peak: false },
};

function told(change, ruleChange) {
  const scene = { ...quiet, ...change, meters: { ...quiet.meters, ...change.meters } };
  const [rules, occupants] = [{ ...setup.rules, ...ruleChange }, [{ name: 'Ada' }, { name: 'Bo' }]];
  return announcementsOf(scene.events, scene, quiet, { ...setup, rules }, occupants).map(({ text }) =>
    text.replace(/[\u2068\u2069]/g, ''),
  );
}

test('each event of a mode is announced', () => {
  const events = [
    { type: 'power_up', kind: 'wide', seat: 1 },
    { type: 'score', cause: 'custom', event: 0, points: 400 },
    { type: 'score', cause: 'second_left', points: 75 },
    { type: 'target', index: 0, done: true },
    { type: 'expiry', shielded: false },
    { type: 'level', index: 1, tick: 9 },
  ];
  const texts = [
    'Bo: Wide paddle',
    'Gem +400',
    'Time bonus +75',
    'Done: Find the key',
    'Time ran out',
    'Level: cellar',
  ];
  assert.deepEqual(told({ events }), texts);
});

test('a meter is announced when it crosses a line', () => {
  const meters = { lives: 1, time_left: 100, backlog: 4, finale: true, peak: true };
  const players = [{ standing: { out: true } }, null];
  const texts = [
    'Finale!',
    'Peak hour!',
    'The backlog is sapping morale',
    '1 life left',
    '10 seconds left',
    'You are out',
  ];
  assert.deepEqual(told({ meters, players }), texts);
});

test('a new leader is announced, and a tie is not', () => {
  const scoring = (...scores) => ({ players: scores.map((score) => ({ score, standing: {} })) });
  assert.deepEqual([told(scoring(1, 2)), told(scoring(2, 2))], [['Bo took the lead'], []]);
  assert.deepEqual(told(scoring(2, 2, 1), { sides: [[0, 1], [2]] }), ['You and Bo took the lead']);
});

test("between two sides a goal gives the score, the player's own first", () => {
  const players = [0, 3].map((score) => ({ score, standing: {} }));
  const events = [{ type: 'score', cause: 'goal', seat: 1 }];
  assert.equal(told({ players, events }, { sides: [[1], [0]], serve_after_goal: true })[0], 'Bo scores! 0–3');
});

test('what is routine, or unknown, is not announced', () => {
  const events = [
    { type: 'score', cause: 'brick', points: 3 },
    { type: 'target', index: 0, done: false },
    { type: 'confetti' },
  ];
  assert.deepEqual(told({ events }), []);
});

test('a target that is met by arriving on a level is not called done as that level begins', () => {
  const met = { type: 'target', index: 0, done: true };
  assert.deepEqual(told({ events: [met] }), ['Done: Find the key']);
  assert.deepEqual(told({ events: [{ type: 'level', index: 1 }, met] }), ['Level: cellar']);
});

test('lives never end in a digit, which would run into the score beside them', () => {
  assert.deepEqual(
    [0, 2, 15].map((lives) => hearts(lives).replaceAll('\ufe0e', '')),
    ['0 ♥', '♥♥', '15 ♥'],
  );
});
