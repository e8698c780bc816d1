import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Palette } from '../../web/src/draw/palette.js';
import { areAllies, sidesOf } from '../../web/src/sides.js';

const sides = [
  [3, 0],
  [1, 2],
];

test('allies share a colour, and nobody else does', () => {
  const colours = (sided) => [0, 1, 2, 3].map((seat) => new Palette(sided).of(seat));
  const [red, yellow, green, blue] = colours({});
  assert.equal(new Set([red, yellow, green, blue]).size, 4);
  assert.deepEqual(colours({ sides }), [blue, yellow, yellow, blue]);
});

test('a team that names its seats has no allies, since each can miss the ball of another', () => {
  for (const sided of [{ team: true }, { won: false }].map((kind) => ({ ...kind, sides: [[3, 1]] }))) {
    assert.deepEqual(sidesOf(sided), [[3], [1]]);
    assert.equal(areAllies(sided, 3, 1), false);
  }
});
