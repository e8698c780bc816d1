import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvAddress } from '../../web/src/tournament/access.js';
import { Lobbies, bracketOf, lastSeatOf, namesOf, nextLiveTable } from '../../web/src/tournament/rounds.js';
import {
  isCalledOff,
  isOpen,
  ownStatus,
  progressLine,
  roundName,
  stageLine,
  standingNote,
} from '../../web/src/tournament/wording.js';

const SWISS = { format: 'swiss', phase: 'running', round: 2, planned_rounds: 4, entrants: 14 };
const KNOCKOUT = { ...SWISS, format: 'knockout' };

/** Each letter is a player. */
const table = (players, more) => ({ players: [...players], ...more });
const round = (tables, byes = '') => ({ matches: tables.map((players) => table(players)), byes: [...byes] });
const drawn = (columns) =>
  columns.map(({ slots, branches }) => [
    slots.map((slot) => slot?.bye ?? slot?.players.join('') ?? '?').join(' '),
    branches,
  ]);

test('a knockout names its last rounds, and a Swiss counts them', () => {
  const stages = [1, 2, 3, 4].map((round) => stageLine({ ...KNOCKOUT, round }));
  assert.deepEqual(stages, ['Round 1', 'Quarter-finals', 'Semi-finals', 'Final']);
  assert.equal(stageLine({ ...SWISS, round: 4 }), 'Round 4 of 4');
  const endedEarly = { ...KNOCKOUT, planned_rounds: 1, rounds: [{ rounds_to_follow: 1 }] };
  assert.equal(roundName(endedEarly, 1), 'Semi-finals');
});

test('the wait for the next round runs down between two pieces of news, and stops at zero', () => {
  const inBreak = { ...SWISS, playing: 0, next_round_in_ms: 10_000 };
  const lines = [0, 2500, 60_000].map((age) => progressLine(inBreak, age));
  assert.deepEqual(lines, ['Round 3 in 0:10', 'Round 3 in 0:08', 'Round 3 in 0:00']);
  assert.match(progressLine({ ...inBreak, held: true }, 0), /^Round 3 on hold/);
  assert.match(progressLine({ ...SWISS, playing: 1, held: true }, 0), /^1 result to come.*on hold/);
});

test('a latecomer is offered a Swiss until its last round, and no knockout that has begun', () => {
  const cases = [
    SWISS,
    { ...SWISS, round: 4 },
    { ...SWISS, phase: 'finished' },
    KNOCKOUT,
    { ...KNOCKOUT, phase: 'entry' },
  ];
  assert.deepEqual(cases.map(isOpen), [true, false, false, false, true]);
});

test('an entrant is told what became of them', () => {
  const standing = { player: 'a', rank: 12, played: 1, status: 'active' };
  const played = (...places) => ({
    table: { finished: true, results: places.map((place, index) => ({ player: 'abcd'[index], place })) },
  });
  for (const [summary, you, headline] of [
    [{ ...SWISS, phase: 'entry' }, {}, 'You are in'],
    [SWISS, {}, 'You play from the next round'],
    [SWISS, { bye: true }, 'You have a bye'],
    [SWISS, { table: { finished: false } }, 'You have a match in this round'],
    [SWISS, played(1, 2), 'You won this round'],
    [SWISS, played(1, 1), 'You shared first place'],
    [SWISS, played(2, 1), 'You lost this round'],
    [SWISS, played(3, 1, 2, 4), 'You came 3rd'],
    [SWISS, played(null, 1), 'You forfeited this round'],
    [SWISS, { standing: { ...standing, status: 'withdrawn' } }, 'You are sitting out'],
    [KNOCKOUT, played(2, 1, 3, 4), 'You are through'],
    [KNOCKOUT, { ...played(2, 1), standing: { ...standing, status: 'eliminated' } }, 'You are out'],
    [{ ...SWISS, phase: 'finished' }, {}, 'You finished 12th of 14'],
    [
      { ...SWISS, phase: 'finished' },
      { standing: { ...standing, rank: 1, podium: 1 } },
      'You won the tournament!',
    ],
    [
      { ...KNOCKOUT, phase: 'finished' },
      { standing: { ...standing, rank: 1 } },
      'Nobody won this tournament',
    ],
    [
      { ...SWISS, phase: 'finished' },
      { standing: { ...standing, rank: 1, played: 0 } },
      'You played no match',
    ],
  ]) {
    assert.equal(ownStatus(summary, { standing, ...you })[0], headline);
  }
});

test('a match is left when the organiser overtakes it, but not when its result comes before its end', () => {
  const calledOff = (table, more) => isCalledOff({ ...SWISS, you: { table }, ...more }, 2);
  assert.equal(calledOff({ finished: false }), false);
  assert.equal(calledOff({ finished: true, id: 'match' }), false);
  assert.equal(calledOff({ finished: true, id: 'match' }, { phase: 'finished' }), false);
  assert.equal(calledOff({ finished: true, id: null }), true);
  assert.equal(calledOff({ finished: false }, { phase: 'finished' }), true);
  assert.equal(calledOff({ finished: false }, { round: 3 }), true);
  assert.equal(calledOff(null), true);
});

test('equal names keep their numbers as the ranks change', () => {
  const rows = ['b', 'a'].map((player) => ({ player, name: 'Ada' }));
  assert.deepEqual([...namesOf(rows).values()], ['Ada', 'Ada 2']);
  assert.deepEqual(namesOf(rows), namesOf(rows.toReversed()));
});

test('an entrant that is a bot is marked', () => {
  assert.equal(namesOf([{ player: 'a', name: 'Rusty', program: true }]).get('a'), '[BOT] Rusty');
});

test('a bracket puts byes between tables, and runs on to the final', () => {
  const rounds = [round(['bc', 'ef'], 'ad'), round(['ab', 'df'])];
  assert.deepEqual(drawn(bracketOf({ rounds, planned_rounds: 3 })), [
    ['a bc d ef', true],
    ['ab df', true],
    ['?', false],
  ]);
  assert.deepEqual(bracketOf({ rounds: [], planned_rounds: null }), []);
});

test('a bye that a withdrawal left stays in its half of the bracket', () => {
  const rounds = [round(['ab', 'cd', 'ef', 'gh']), round(['ac'], 'g')];
  assert.deepEqual(drawn(bracketOf({ rounds, planned_rounds: 3 })).slice(0, 2), [
    ['ab cd ef gh', true],
    ['ac g', true],
  ]);
});

test('no branch is drawn where people did not follow it', () => {
  const reshuffled = [round(['ab', 'cd', 'ef', 'gh']), round(['ce'], 'a')];
  assert.equal(bracketOf({ rounds: reshuffled, planned_rounds: 3 })[0].branches, false);
  const fours = [round(['abcd', 'efgh', 'ijkl', 'mnop'])];
  assert.equal(bracketOf({ rounds: fours, planned_rounds: 3 })[0].branches, false);
});

test('the big screen goes round the tables that are being played', () => {
  const rounds = [{ matches: [null, 'B', null, 'D'].map((room) => table('', { room })) }];
  const next = [null, 'B', 'D', 'ended'].map((room) => nextLiveTable({ rounds }, room).room);
  assert.deepEqual(next, ['B', 'D', 'B', 'B']);
  assert.equal(nextLiveTable({ rounds: [] }), undefined);
});

test('the standings say who never played', () => {
  const row = { status: 'withdrawn', played: 0, byes: 0, wins: 0, buchholz: 3, score: 0 };
  const note = standingNote(row, { ...SWISS, phase: 'finished' });
  assert.equal(note.replaceAll('\u00a0', ' '), 'never played · opponents’ points 3 · score 0');
});

test('a player keeps the shape of the last seat that they took', () => {
  const rounds = [3, 0, null].map((seat) => ({ matches: [{ results: [{ player: 'a', seat }] }] }));
  assert.deepEqual([lastSeatOf({ rounds }, 'a'), lastSeatOf({ rounds }, 'b')], [0, undefined]);
});

test('the CSV has semicolons where the decimal mark is a comma', () => {
  const asksForThem = (language) => csvAddress('BCDFGH', language).endsWith('?separator=semicolon');
  assert.deepEqual(['de', 'fr-CA', 'pt-BR', 'en-GB', 'es-MX', 'ja'].filter(asksForThem), [
    'de',
    'fr-CA',
    'pt-BR',
  ]);
});

test('a table says whom it waits for, and at most 16 rooms are watched, each until it starts', () => {
  const seats = [
    { name: 'Ada', ready: true },
    null,
    { name: 'Bo', ready: false },
    { name: 'Bot', bot: 'easy' },
  ];
  const open = new Map();
  const lobbies = new Lobbies((room) => {
    const leave = () => open.delete(room);
    return open
      .set(room, { status: 'joined', room: { phase: 'lobby', seats }, phaseEndsAt: 45_000, leave })
      .get(room);
  });
  lobbies.follow(
    { rounds: [{ matches: Array.from({ length: 20 }, (_, index) => ({ room: `R${index}` })) }] },
    0,
  );
  lobbies.update(100);
  assert.equal(open.size, 0);
  lobbies.update(3000);
  assert.deepEqual([open.size, lobbies.line('R0', 3000)], [16, 'Waiting for \u2068Bo\u2069 · 0:42']);
  open.get('R0').room.phase = 'countdown';
  lobbies.update(4000);
  assert.deepEqual(
    [open.has('R0'), open.has('R16'), open.size, lobbies.line('R0', 4000)],
    [false, true, 16, ''],
  );
  lobbies.close();
  assert.equal(open.size, 0);
});
