import assert from 'node:assert/strict';
import { test } from 'node:test';
import { correctionOf, factsOf, occasionOf } from '../../web/src/records/wording.js';
import { reasonOf, statsOf, verdict } from '../../web/src/verdict.js';

const plain = (text) => text.replace(/[\u2068\u2069]/g, '');
const stays = (...seats) => seats.map((seat) => ({ seat }));

const DUEL = {
  cause: 'targets_met',
  reason: 'Every target has been met.',
  sides: [[3], [1]],
  names: [null, 'Bo', null, 'Ada'],
  participants: stays(3, 1),
  scores: [0, 5, 0, 0],
  winners: [1],
  ticks: 2160,
  seconds: 18,
};
const ALONE = { ...DUEL, names: [null, 'Bo', null, null], participants: stays(1), scores: [0, -114, 0, 0] };
const WALKOVER = { ...ALONE, cause: 'forfeit', ticks: 0 };

test('a win needs an opponent or a team goal', () => {
  for (const [result, ownSeat, expected] of [
    [DUEL, 1, 'You win!'],
    [DUEL, 3, 'Bo wins'],
    [ALONE, 1, 'You scored −114'],
    [{ ...ALONE, winners: [] }, null, 'Bo scored −114'],
    [{ ...ALONE, won: true }, 1, 'The team wins!'],
    [{ ...ALONE, participants: stays(3, 1) }, 1, 'You win!'],
    [WALKOVER, 1, 'You win by forfeit'],
  ]) {
    assert.equal(plain(verdict(result, ownSeat)), expected);
  }
});

test('a duel names its target, and shows the misses that make its score', () => {
  const rules = { sides: DUEL.sides, targets: ['Be the first to 5 goals'] };
  assert.equal(reasonOf(DUEL, rules), 'Target met: Be the first to 5 goals');
  assert.equal(reasonOf(DUEL, { targets: ['One', 'Two'] }), DUEL.reason);
  assert.match(reasonOf(WALKOVER, rules), /^No play took place/);
  assert.deepEqual([statsOf(DUEL)[1][0], statsOf({})[1][0]], ['misses', 'goals']);
});

test('a listed match says what it was for, who stayed away, and what the organiser changed', () => {
  const tournament = { name: 'Friday Cup', round: 2, corrected: true, place: 1, absent: ['Cy'] };
  const summary = (match) => [occasionOf(match), ...factsOf(match, '5–0'), correctionOf(match)].map(plain);
  assert.deepEqual(summary(DUEL), ['', '5–0', '0:18', '']);
  assert.equal(occasionOf({ ...DUEL, contest: 'ranked' }), 'Ranked');
  assert.deepEqual(summary({ ...WALKOVER, contest: 'tournament', tournament }), [
    'Friday Cup, round 2',
    'not played',
    'Cy did not come',
    'Corrected: you came 1st',
  ]);
});
