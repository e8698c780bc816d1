import assert from 'node:assert/strict';
import { test } from 'node:test';
import { absenceLine, pairingLine } from '../../web/src/contest/pairing.js';
import { ContestSocket } from '../../web/src/contest/socket.js';
import { changeLine, searchLine } from '../../web/src/ranked/wording.js';
import { addDays, attemptLine, nextBoardLine, streakLine } from '../../web/src/daily/wording.js';
import { ordinal } from '../../web/src/format.js';
import { ratingLine } from '../../web/src/records/wording.js';
import { fakeEndpoint } from './fake-endpoint.mjs';

const plain = (text) => text.replace(/[\u2068\u2069]/g, '');

function listen() {
  const { endpoint, ...fake } = fakeEndpoint();
  const heard = [];
  const socket = new ContestSocket(
    endpoint,
    { name: 'Ada', tournament: 'BCDFGH' },
    { message: ({ type }) => heard.push(type), failed: ({ code }) => heard.push(code) },
  );
  return { ...fake, socket, heard };
}

test('a contest’s socket pings once it is answered, and enters again after an outage of any length', () => {
  const { sockets, heard, pass, socket, timers } = listen();
  sockets[0].accept().say({ type: 'tournament' });
  pass(1000);
  assert.equal(sockets[0].sent.at(-1).type, 'ping');
  pass(600_000);
  while (!sockets.at(-1).onopen) pass(100);
  const [join] = sockets.at(-1).accept().say({ type: 'tournament' }).sent;
  assert.deepEqual([join.tournament, heard], ['BCDFGH', ['tournament', 'tournament']]);
  socket.close();
  assert.equal(timers.size, 0);
});

test('it reports a refusal, and a server that has never answered', () => {
  const [refused, unanswered] = [listen(), listen()];
  refused.sockets[0].accept().say({ type: 'tournament' }).refuse('kicked', 1008);
  unanswered.pass(20_000);
  assert.deepEqual([refused.heard, unanswered.heard], [['tournament', 'kicked'], ['never_opened']]);
});

test('a player is told their partner, their opponents and who is missing', () => {
  const seats = [{ name: 'Cy' }, { name: 'Bo', away: true }, { name: 'Bo' }, { name: 'Ada', away: true }];
  assert.equal(
    plain(
      pairingLine(seats, 3, {
        sides: [
          [3, 0],
          [1, 2],
        ],
      }),
    ),
    'You and Cy against Bo and Bo 2',
  );
  assert.equal(plain(pairingLine([null, seats[1], null, seats[3]], 3, {})), 'You against Bo');
  assert.equal(
    plain(pairingLine(seats.with(0, { name: 'Volley', bot: 'easy' }).with(2, null), 3, {})),
    'You against Bo and 1 bot',
  );
  assert.equal(plain(absenceLine(seats, 3, 38)), 'Waiting for Bo. They have 38 s to come.');
  assert.equal(absenceLine([seats[0]], 0, 38), 'The match is about to start.');
});

test('places are spelt right up to the largest tournament', () => {
  const places = [1, 2, 3, 4, 11, 12, 13, 21, 102, 111, 213, 256];
  assert.equal(places.map(ordinal).join(' '), '1st 2nd 3rd 4th 11th 12th 13th 21st 102nd 111th 213th 256th');
});

test('a rating’s line starts before the first match, and has room even when it is flat', () => {
  const history = [
    { before: 1500, after: 1600 },
    { before: 1600, after: 1550 },
  ];
  assert.deepEqual(ratingLine(history), {
    low: 1450,
    high: 1650,
    points: [
      [0, 75],
      [50, 25],
      [100, 50],
    ],
  });
  assert.deepEqual(ratingLine([{ before: 1500, after: 1500 }]).points, [
    [0, 50],
    [100, 50],
  ]);
});

test('days are counted in UTC, across months and years', () => {
  assert.deepEqual([addDays('2028-03-01', -1), addDays('2027-01-01', -1)], ['2028-02-29', '2026-12-31']);
  assert.deepEqual(
    [1, 3_599_000, 86_400_000].map(nextBoardLine),
    ['1 min', '1 h 0 min', '24 h 0 min'].map((time) => `A new board in ${time}`),
  );
});

test('a search that is held back says for how long, and a rating says why it did not move', () => {
  assert.match(searchLine({ rating: 1500, range: 100, waiting: 1, held_ms: 89_500 }), /another 1:30/);
  assert.match(searchLine({ rating: 1500, range: 100, waiting: 1, held_ms: 0 }), /from 1400 to 1600/);
  assert.match(changeLine({ walkover: true, provisional: true }), /left before they had played/);
  assert.match(changeLine({ shared_address: true, provisional: true }), /towards a place/);
  assert.equal(changeLine({ provisional: false }), '');
});

test('an attempt is told apart from practice, and from one that did not count', () => {
  assert.match(attemptLine({ you: { id: 'first' } }, 'first'), /your score for the day/);
  assert.match(attemptLine({ you: { id: 'first' } }, 'second'), /practice/);
  assert.match(attemptLine({ you: null }, 'first'), /did not count/);
  assert.match(streakLine({ streak: 3, you: null }), /keep your streak of 3 days/);
  assert.equal(streakLine({ streak: 0, you: null }), '');
});
