import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decodeBatch } from '../../web/src/net/binary.js';
import { Forecast } from '../../web/src/net/predict/forecast.js';
import { View } from '../../web/src/net/view.js';
import { bytesOf } from './fixture.mjs';

const rallies = JSON.parse(readFileSync(new URL('../fixtures/rallies.json', import.meta.url), 'utf8'));

const isContact = ({ type }) => type === 'hit' || type === 'bounce';

/** Whether an update comes from chance or from a timer that clients do not see. `view` is from before it. */
function isUnforeseeable(update, sameTick, { snapshot }) {
  const ball = snapshot.balls.find(({ id }) => id === update.id);
  const bounces = sameTick.filter(({ type, id }) => type === 'bounce' && id === update.id);
  switch (update.type) {
    case 'ball':
      return Math.abs(update.vx) !== Math.abs(ball?.course.vx) && !bounces.some(({ surface }) => surface === 'paddle');
    case 'traits':
      return update.traits.radius !== ball?.traits.radius;
    case 'standing':
      return update.standing.length !== snapshot.players[update.seat].standing.length;
    case 'remove':
      return !bounces.some(({ seat }) => !snapshot.players[seat]);
    default:
      return ['power_up', 'spawn', 'cell'].includes(update.type);
  }
}

const motionOf = ({ snapshot: { balls, players }, grid }) => ({
  balls,
  paddles: players.map((player) => player && [player.paddle.position, player.standing]),
  grid,
});

for (const { welcome, hex, turns } of rallies) {
  test(`the forecast is the server's match on every tick: ${welcome.rules.levels[0]}, ${welcome.physics_hz} Hz`, () => {
    const view = new View(false);
    view.apply(decodeBatch(bytesOf({ hex })));
    let forecast = new Forecast(welcome, view);
    const compared = new Set();

    for (const turn of turns) {
      const batch = decodeBatch(bytesOf(turn));
      if (batch.updates.some(({ type }) => type === 'level')) {
        // The new board comes only with the batch's keyframe.
        view.apply(batch);
        forecast = new Forecast(welcome, view);
        continue;
      }
      for (const update of batch.updates) if (update.tick === view.tick) view.update(update);
      while (view.tick < batch.tick) {
        turn.steerings.forEach((steering, seat) => forecast.steer(seat, steering));
        forecast.step();
        const updates = batch.updates.filter(({ tick }) => tick === forecast.tick);
        const surprised = updates.some((update) => isUnforeseeable(update, updates, view));
        view.advanceTo(forecast.tick);
        for (const update of updates) view.update(update);
        if (surprised) {
          forecast = new Forecast(welcome, view);
          continue;
        }
        assert.deepEqual(forecast.events.splice(0), updates.filter(isContact), `tick ${view.tick}`);
        assert.deepEqual(motionOf(forecast), motionOf(view), `tick ${view.tick}`);
        for (const { type, surface } of updates.filter(isContact)) compared.add(surface ?? type);
      }
    }
    for (const kind of ['paddle', 'goal', 'hit']) assert.ok(compared.has(kind), `no ${kind} was compared`);
  });
}
