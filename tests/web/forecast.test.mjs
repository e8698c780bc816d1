import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { decodeBatch } from '../../web/src/net/binary.js';
import { Forecast } from '../../web/src/net/predict/forecast.js';
import { isSmashed } from '../../web/src/net/smash.js';
import { View } from '../../web/src/net/view.js';
import { bytesOf } from './fixture.mjs';

const vectors = (name) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${name}.json`, import.meta.url), 'utf8'));

const isSmash = ({ type, traits }) => type === 'traits' && isSmashed(traits);
const isContact = ({ type }) => type === 'hit' || type === 'bounce';
const isPickupEnd = ({ type }) => type === 'pickup_end';
const byId = (a, b) => a.id - b.id;

/** Whether an update comes from chance or from a timer that clients do not see. `view` is from before it. */
function isUnforeseeable(update, sameTick, { snapshot, extras }) {
  const ball = snapshot.balls.find(({ id }) => id === update.id);
  const bounces = sameTick.filter(({ type, id }) => type === 'bounce' && id === update.id);
  switch (update.type) {
    case 'ball':
      if ([...extras.serves, ...sameTick.filter(isSmash)].some(({ id }) => id === update.id)) return false;
      return (
        Math.abs(update.vx) !== Math.abs(ball?.course.vx) &&
        !bounces.some(({ surface }) => surface === 'paddle')
      );
    case 'traits':
      return update.traits.radius !== ball?.traits.radius;
    case 'standing':
      return update.standing.length !== snapshot.players[update.seat].standing.length;
    case 'remove':
      return !bounces.some(({ seat, surface }) => !snapshot.players[seat] || surface === 'goal');
    case 'pickup_end':
      return update.caught;
    default:
      return ['power_up', 'pickup', 'spawn', 'cell', 'effect', 'chosen', 'perks'].includes(update.type);
  }
}

const motionOf = ({ snapshot: { balls, players }, grid, extras }) => ({
  balls,
  paddles: players.map((player) => player && [player.paddle.position, player.standing]),
  grid,
  extras,
});

/** Plays a match beside the server's record of it, and gives the kinds of contact that were compared. */
function follow({ welcome, hex, turns }) {
  const view = new View(welcome.rules.team);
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
    for (const seat of turn.actions ?? []) forecast.act(seat);
    const commands = batch.updates.filter(({ tick }) => tick === view.tick);
    assert.deepEqual(
      forecast.events.splice(0),
      commands.filter(({ type }) => type === 'swing'),
    );
    for (const update of commands) view.update(update);
    while (view.tick < batch.tick) {
      turn.steerings.forEach((steering, seat) => forecast.steer(seat, steering));
      forecast.step();
      const updates = batch.updates.filter(({ tick }) => tick === forecast.tick);
      const surprised = updates.some((update) => isUnforeseeable(update, updates, view));
      view.advanceTo(forecast.tick);
      for (const update of updates) view.update(update);
      const events = forecast.events.splice(0);
      // A catch is foreseen, though what comes of it is not.
      const ends = updates.filter(isPickupEnd).sort(byId);
      assert.deepEqual(events.filter(isPickupEnd).sort(byId), ends, `tick ${view.tick}`);
      for (const { caught } of ends) compared.add(caught ? 'caught' : 'lost');
      // So is a goal, though the serve that follows it is not, and a contact that fires an upgrade.
      const contacts = updates.filter(isContact);
      if (!surprised || updates.some(({ type }) => type === 'serve' || type === 'effect')) {
        assert.deepEqual(events.filter(isContact), contacts, `tick ${view.tick}`);
        for (const { type, surface } of contacts) compared.add(surface ?? type);
      }
      for (const { id } of welcome.rules.run ? contacts.filter(({ surface }) => surface === 'paddle') : []) {
        const courseOf = ({ snapshot }) => snapshot.balls.find((ball) => ball.id === id)?.course;
        assert.deepEqual(courseOf(forecast), courseOf(view), `tick ${view.tick}`);
      }
      if (surprised) {
        forecast = new Forecast(welcome, view);
        continue;
      }
      assert.deepEqual(motionOf(forecast), motionOf(view), `tick ${view.tick}`);
      if (events.some(isSmash)) compared.add('smash');
    }
  }
  return compared;
}

for (const rally of vectors('rallies')) {
  const { welcome } = rally;
  test(`the forecast is the server's match on every tick: ${welcome.rules.sides ? 'sides' : welcome.rules.levels[0]}, ${welcome.physics_hz} Hz`, () => {
    const compared = follow(rally);
    const kinds = [
      'paddle',
      'goal',
      'hit',
      ...(welcome.rules.smash ? ['smash', 'wall', 'caught', 'lost'] : []),
    ];
    for (const kind of kinds) assert.ok(compared.has(kind), `no ${kind} was compared`);
  });
}

for (const fight of vectors('upgrades')) {
  test(`the forecast is the server's run on every tick: ${fight.name}`, () => {
    assert.ok(follow(fight).has('paddle'), 'no return was compared');
  });
}
