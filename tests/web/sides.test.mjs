import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Palette } from '../../web/src/draw/palette.js';
import { scoreLine } from '../../web/src/sides.js';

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

test("the score line has each side's score once, also with an empty seat", () => {
  assert.equal(scoreLine({ sides, scores: [3, 5, 5, 0] }), '5–3');
  assert.equal(scoreLine({ scores: [3, 5, 5, 0] }), '');
});
