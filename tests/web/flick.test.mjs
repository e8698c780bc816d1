import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FlickDetector } from '../../web/src/play/controls.js';

/** How many flicks there are in a path of steps, each of 16 ms. */
function flicksIn(...stretches) {
  const detector = new FlickDetector();
  let [x, y, ms] = [0, 0, 0];
  const steps = stretches.flatMap(([count, across, down]) => Array(count).fill([across, down]));
  return steps.filter(([across, down]) => detector.move((x += across), (y += down), (ms += 16))).length;
}

test('a quick stroke upwards is one flick, however long it is', () => {
  assert.equal(flicksIn([20, 2, -12]), 1);
  assert.equal(flicksIn([5, 0, -12], [10, 0, 6], [5, 0, -12]), 2);
});

test("a slow drift, a stroke downwards and a thumb's arc are not", () => {
  assert.deepEqual([flicksIn([60, 0, -3]), flicksIn([10, 0, 20]), flicksIn([10, 25, -12])], [0, 0, 0]);
});
