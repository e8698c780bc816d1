import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client, addressOf, parseAddress, searchTerm } from '../../web/src/admin/api.js';
import {
  HISTORY_MS,
  History,
  afterLifting,
  auditTarget,
  formatMs,
  formatSpan,
  formatTraffic,
  plotPaths,
  rowOrder,
  scaleTop,
  withLabels,
} from '../../web/src/admin/figures.js';

const IDLE = { players: 0, tick_lateness_ms: 0, store_queued: 0, uptime_ms: 0, cpu_ms: 0, sent_bytes: 0 };
const node = (name, status) => ({ node: name, rooms: 1, status: status && { ...IDLE, ...status } });
const values = (history, figure) => history.points(figure).map(({ value }) => value);

test('the history adds the nodes up, takes the worst lateness, and counts the rooms of a silent node', () => {
  const history = new History();
  const nodes = [
    node('a', { players: 3, tick_lateness_ms: 2 }),
    node('b', { players: 4, tick_lateness_ms: 5 }),
  ];
  history.add([...nodes, node('c', null)], 0);
  const newest = ['players', 'rooms', 'lateness', 'traffic'].map((figure) => values(history, figure).at(-1));
  assert.deepEqual(newest, [7, 3, 5, null]);
});

test('a rate follows the node’s own clock, and starts afresh when the node does', () => {
  const history = new History();
  const samples = [
    [50_000, 9000, 900],
    [52_000, 13_000, 1900],
    [400, 100, 10],
    [1400, 600, 260],
  ];
  const loads = samples.map(([uptime_ms, sent_bytes, cpu_ms], second) => {
    history.add([node('a', { uptime_ms, sent_bytes, cpu_ms })], second * 1000);
    return history.load('a');
  });
  assert.deepEqual(loads, [null, 0.5, null, 0.25]);
  assert.deepEqual(values(history, 'traffic').slice(-4), [null, 2000, null, 500]);
});

test('time in a hidden tab is a gap, and old samples are dropped', () => {
  const history = new History();
  const add = (at, players) => history.add([node('a', { players })], at);
  add(0, 1);
  add(1000, 2);
  add(60_000, 3);
  assert.deepEqual(values(history, 'players'), [null, 1, 2, null, 3]);
  add(HISTORY_MS + 2000, 4);
  assert.deepEqual(values(history, 'players'), [null, 3, null, 4]);
});

test('a chart’s scale is round, and its line breaks at a gap', () => {
  const tops = [0, 10, 11, 450, 801].map((value) => scaleTop([{ at: 0, value }], 10));
  assert.deepEqual(tops, [10, 10, 20, 600, 1000]);
  const points = [0, 10, null, 5].map((value, at) => ({ at, value }));
  assert.equal(plotPaths(points, { from: 0, to: 4, top: 10 }).line, 'M0,1000L250,0h0M750,500h0');
});

test('rows that are held keep their places, unless there are none', () => {
  assert.deepEqual(rowOrder(['a', 'b'], ['c', 'b'], true), { keys: ['a', 'b'], isBehind: true });
  assert.deepEqual(rowOrder(['a'], ['a', 'b'], true), { keys: ['a'], isBehind: true });
  assert.deepEqual(rowOrder(['a'], ['a'], true), { keys: ['a'], isBehind: false });
  assert.deepEqual(rowOrder(['a', 'b'], ['c', 'b'], false), { keys: ['c', 'b'], isBehind: false });
  assert.deepEqual(rowOrder([], ['a'], true), { keys: ['a'], isBehind: false });
});

test('an address keeps any search, and a pasted link gives what it names', () => {
  const q = 'a?b&c=#d é+';
  assert.deepEqual(parseAddress(addressOf('rooms', { q, node: '' })), { page: 'rooms', query: { q } });
  assert.equal(addressOf('rooms', { q: '' }), '#rooms');
  const typed = [
    ' Ada ',
    'https://games.test/pong/?room=BCDFGH',
    'http://a.test/?replay=0f-1&t=5',
    '?room=x',
  ];
  assert.deepEqual(typed.map(searchTerm), ['Ada', 'BCDFGH', '0f-1', '?room=x']);
});

test('figures are written in the unit that fits', () => {
  assert.deepEqual([0, 0.4, 999, 999_900, 12_340].map(formatTraffic), [
    '0 B/s',
    '0 B/s',
    '999 B/s',
    '1 MB/s',
    '12.3 kB/s',
  ]);
  assert.deepEqual([0.04, 1.26, 1234.5].map(formatMs), ['0 ms', '1.3 ms', '1,235 ms']);
  assert.deepEqual([-1, 59, 60, 3600, 3661, 90_061].map(formatSpan), [
    '0 s',
    '59 s',
    '1 min',
    '1 h',
    '1 h 1 min',
    '1 d 1 h',
  ]);
});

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

test('a name is asked for once in five minutes, even if there is none, and again after a failure', async () => {
  const client = new Client(() => {});
  const asked = [];
  client.page = async (_, { q }) => {
    asked.push(q);
    if (q === 'c') throw new Error('down');
    return { items: q === 'a' ? [{ name: 'Ada' }] : [] };
  };
  const namesAt = (now) =>
    Promise.all([...'aabc'].map((id) => client.nameOf('players', id, now).catch(() => 'failed')));
  for (const now of [0, 299_000, 300_000])
    assert.deepEqual(await namesAt(now), ['Ada', 'Ada', null, 'failed']);
  assert.equal(asked.join(''), 'abccabc');
});

test('the audit log’s targets give their player, mode or match, and other text stays as it is', () => {
  const [player, mode, match] = ['a'.repeat(24), 'b'.repeat(20), 'c'.repeat(32)];
  for (const [action, target, ...parts] of [
    [
      'ban',
      `Ada (x) (${player}) and 192.0.2.1, for good`,
      'player',
      player,
      'Ada (x)',
      ' and 192.0.2.1, for good',
    ],
    ['lift_ban', player, 'player', player, undefined, ''],
    ['remove_mode', `Maze (${mode})`, 'mode', mode, 'Maze', undefined],
    ['remove_score', `seat 2 of ${match}`, 'match', match, 'seat 2', undefined],
    ['ban', '192.0.2.1, for good', undefined, '', undefined, '192.0.2.1, for good'],
    ['announce', player, undefined, '', undefined, player],
  ]) {
    const { kind, id, name, rest } = auditTarget({ action, target });
    assert.deepEqual([kind, id, name, rest], parts);
  }
});

test('lifting a ban promises play only when no other ban is known to hold', () => {
  assert.match(afterLifting({ player: 'a', others: 0 }), /^They can play again at once, unless/);
  assert.match(afterLifting({ player: 'a', others: 1 }), /^1 other ban .* will still hold/);
  assert.doesNotMatch(afterLifting({ address: '192.0.2.7', others: 2 }), /can play/);
});
