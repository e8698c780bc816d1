import assert from 'node:assert/strict';
import { test } from 'node:test';
import { changeNotice, costOfLeaving, turnLine, viewOf, waitingLine } from '../../web/src/play/room-view.js';

const person = (id, name, more) => ({ id, name, player: `p${id}`, wants_seat: true, ...more });
const labels = (people) => people.map((each) => each?.label ?? null);
const plain = (text) => text.replace(/[\u2068\u2069]/g, '');

/** The room as the person with this id sees it. */
function seenBy(id, { seats, queue = [], tally = [], mode = 'arena', ...room }) {
  const seat = seats.findIndex((occupant) => occupant?.id === id);
  const welcome = { id, seat: seat < 0 ? null : seat, rules: { name: mode } };
  return viewOf({ welcome, room: { phase: 'lobby', host_id: 1, seats, ...room }, queue, tally });
}

test('equal names keep their numbers when their owners change places', () => {
  const [first, second, bot] = [person(1, 'Ada'), person(2, 'ada'), { name: 'Ada', bot: 'easy' }];
  const tally = [person(null, 'Ada'), second, first];
  const before = seenBy(1, { seats: [bot, first, null, null], queue: [second], tally });
  const after = seenBy(2, { seats: [second, bot, null, null], queue: [first], tally });
  assert.deepEqual(labels([...before.seats, ...before.queue]), ['Ada 3', 'Ada', null, null, 'ada 2']);
  assert.deepEqual(labels([...after.seats, ...after.queue]), ['ada 2', 'Ada 3', null, null, 'Ada']);
  assert.deepEqual(labels(after.tally), ['Ada 4', 'ada 2', 'Ada']);
});

test('someone whom both `room` and a stale `queue` list is shown once', () => {
  const ada = person(1, 'Ada');
  const view = seenBy(1, { seats: [ada], queue: [ada] });
  assert.deepEqual([labels(view.people), view.queue], [['Ada'], []]);
});

test('a big screen with no name may be the host', () => {
  const room = { seats: [person(2, 'Bo')], queue: [person(1, '', { wants_seat: false })] };
  assert.deepEqual([seenBy(1, room).hosting, seenBy(2, room).hosting], [true, false]);
  assert.equal(seenBy(2, room).host.label, 'Spectator');
});

test('everyone is told who is awaited, and where they stand', () => {
  const room = {
    seats: [person(1, 'Ada'), person(2, 'Bo'), person(3, 'Cy')],
    queue: [person(4, 'Di', { wants_seat: false }), person(5, 'Ed'), person(6, 'Flo')],
    awaited: [2, 3],
  };
  assert.deepEqual(
    [1, 3].map((id) => plain(waitingLine(seenBy(id, room)))),
    ['Waiting for Bo and Cy.', 'Waiting for you and Bo.'],
  );
  assert.deepEqual(
    [1, 4, 5, 6, 7].map((id) => turnLine(seenBy(id, room))),
    ['', 'You are watching', 'You are next in the queue', 'You are number 2 in the queue', ''],
  );
});

test('a person is told of a change that concerns them, and of no other', () => {
  const [ada, bo] = [person(1, 'Ada'), person(2, 'Bo')];
  const [together, apart] = [{ seats: [ada, bo] }, { seats: [ada], queue: [bo] }];
  const told = (before, after) => [1, 2].map((id) => changeNotice(seenBy(id, before), seenBy(id, after)));
  assert.deepEqual(told(apart, together), [null, 'Your turn: you have a seat.']);
  assert.deepEqual(told(together, apart), [null, null]);
  assert.deepEqual(told({ ...together, awaited: [2] }, { ...apart, phase: 'countdown' }), [
    null,
    'The others have started without you.',
  ]);
  assert.deepEqual(told(together, { ...together, host_id: 2 }), [null, 'You are the host now.']);
  assert.deepEqual(told(together, { ...together, mode: 'rush' }), [null, 'The mode is now rush.']);
});

test('leaving asks when a run or the hosting is lost, and Back whenever a place is', () => {
  const [ada, bo, cy] = [person(1, 'Ada'), person(2, 'Bo'), person(3, 'Cy')];
  const costs = (id, room, spectating = false) =>
    [false, true].map((isBack) => costOfLeaving(seenBy(id, room), spectating, isBack)?.slice(17, -1) ?? null);
  const lobby = { seats: [ada, bo], queue: [cy] };
  assert.deepEqual(costs(1, { seats: [ada] }), [null, 'your seat and the host’s role']);
  assert.deepEqual(costs(1, lobby), Array(2).fill('your seat and the host’s role'));
  assert.deepEqual(costs(2, lobby), [null, 'your seat']);
  assert.deepEqual(costs(2, { ...lobby, phase: 'paused' }), Array(2).fill('your seat in this match'));
  assert.deepEqual(costs(3, lobby), [null, 'your place']);
  assert.deepEqual(costs(3, lobby, true), [null, null]);
  assert.deepEqual(costs(3, { ...lobby, host_id: 3 }, true), Array(2).fill('the host’s role'));
});

test('a client that says it is a bot is marked in a seat, the queue and the tally, and a built-in bot is not', () => {
  const [seated, queued, gone] = [1, 2, null].map((id) => person(id, `P${id}`, { program: true }));
  const view = seenBy(1, {
    seats: [seated, { name: 'Mortar', bot: 'easy' }],
    queue: [queued],
    tally: [gone],
  });
  assert.deepEqual(labels([...view.seats, ...view.queue, ...view.tally]), [
    '[BOT] P1',
    'Mortar',
    '[BOT] P2',
    '[BOT] Pnull',
  ]);
});
