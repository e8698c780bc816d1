import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BrickMarks } from '../../web/src/draw/brick-marks.js';

const hit = (id, cell, life = 0) => ({ type: 'hit', id, cell, life });
const seats = (marks) => [0, 1, 2, 3].map((cell) => marks.seatAt(cell));

test("a brick that pays nothing gets the mark of its ball's owner at that moment", () => {
  const marks = new BrickMarks(2);
  marks.noteOwners([
    { id: 7, owner: 2 },
    { id: 8, owner: null },
  ]);
  for (const update of [hit(7, 0), { type: 'owner', id: 7, owner: 0 }, hit(7, 1), hit(7, 2, 1), hit(8, 3)])
    marks.record(update);
  assert.deepEqual(seats(marks), [2, 0, null, null]);
  assert.deepEqual(seats(new BrickMarks(2, [...marks.copy().asUpdates(), hit(7, 2)])), [2, 0, 0, null]);
});
