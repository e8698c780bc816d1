import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Camera } from '../../web/src/draw/camera.js';
import { EventPositions } from '../../web/src/draw/event-positions.js';

const arena = { size: 968, cell: 121, cells: 8, paddle_depth: 20 };
/** One pixel to a unit, inside walls of 16. */
const cameraOf = (seat) => new Camera(arena, seat, 1000);

test("each seat sees its own wall at the bottom, and the next seat's on the right", () => {
  for (const seat of [0, 1, 2, 3]) {
    assert.deepEqual(cameraOf(seat).wallPoint(seat, 484, 0), [500, 984]);
    assert.deepEqual(cameraOf(seat).wallPoint((seat + 1) % 4, 484, 0), [984, 500]);
  }
});

test('a goal is placed though its ball has left the scene', () => {
  const [positions, camera] = [new EventPositions(), cameraOf(3)];
  positions.remember({ tick: 48, balls: [{ id: 0, course: { x: 14, y: 96, vx: -3, vy: 2 } }] });
  const scene = { tick: 60, balls: [] };
  positions.remember(scene);
  assert.deepEqual(positions.bounce({ id: 0, seat: 2, surface: 'goal', tick: 50 }, scene, camera), [16, 116]);
});

test('points stand at the miss that earned them, even when two fall on one tick and the scores come later', () => {
  const [positions, camera] = [new EventPositions(), cameraOf(3)];
  const balls = [
    { id: 0, owner: 1, course: { x: 30, y: 120, vx: 3, vy: 2 } },
    { id: 1, owner: 2, course: { x: 938, y: 700, vx: -3, vy: 0 } },
  ];
  const scene = { tick: 60, balls, players: [] };
  assert.deepEqual(positions.bounce({ id: 0, seat: 2, surface: 'goal', tick: 50 }, scene, camera), [16, 116]);
  positions.bounce({ id: 1, seat: 0, surface: 'goal', tick: 50 }, scene, camera);
  const place = (seat, cause) =>
    positions.score({ seat, cause, tick: 50 }, { players: [] }, camera).map(Math.round);
  assert.deepEqual(
    [place(2, 'concede'), place(1, 'goal')],
    [
      [64, 116],
      [152, 116],
    ],
  );
  assert.deepEqual(
    [place(0, 'concede'), place(2, 'goal')],
    [
      [936, 716],
      [848, 716],
    ],
  );
});
