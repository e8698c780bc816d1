import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  addLevel,
  asCampaign,
  boardOf,
  fits,
  gridOf,
  imagesOf,
  lineBetween,
  mapOf,
  measure,
  moveLevel,
  removeLevel,
  renameLevel,
} from '../../web/src/editor/levels.js';
import { paint, unpaintedLevels, withCells } from '../../web/src/editor/painting.js';

const schema = JSON.parse(readFileSync(new URL('../../docs/schemas/mode.json', import.meta.url)));
const SIDE = 3;
const ERASER = { symbol: '.' };
const dab = (file, x, y, brush, level = 0) => paint(file, { level, side: SIDE }, [[x, y]], brush);
const asSent = (file) => JSON.parse(JSON.stringify(file));

test('the square that can be painted follows the arena, even one that is out of range', () => {
  const sideOf = (file) => measure(schema, file).side;
  assert.equal(sideOf({}), 14);
  assert.equal(sideOf({ arena: { cells: 19, cell_size: 100 } }), 17);
  assert.equal(sideOf({ arena: { cells: 1e9, cell_size: 'wide' } }), 28);
});

test('a map lies where the game puts it, with a cell for each code point', () => {
  assert.deepEqual(mapOf(gridOf(['1💎3'], 4)), ['....', '1💎3.', '....', '....']);
  assert.deepEqual([fits(['1💎3'], 3), fits(['1234'], 3), fits([...'1234'], 3)], [true, false, false]);
});

test('symmetry mirrors a cell, and eight-way symmetry shows every seat the same', () => {
  const images = (symmetry) => imagesOf([1, 0], 5, symmetry).join(' ');
  assert.deepEqual(['none', 'mirror', 'four'].map(images), ['1,0', '1,0 3,0', '1,0 3,0 1,4 3,4']);
  assert.equal(images('eight'), '1,0 3,0 1,4 3,4 0,1 0,3 4,1 4,3');
});

test('a quick drag leaves no gaps', () => {
  assert.equal(lineBetween([3, 0], [0, 1]).join(' '), '3,0 2,0 1,1 0,1');
  assert.equal(lineBetween([2, 2], [2, 2]).join(' '), '2,2');
});

test('a gate brings the target for its level’s keys, and erasing it takes that away', () => {
  const keyed = dab({}, 0, 0, { kind: 'key' });
  const gated = dab(keyed, 1, 1, { kind: 'gate' });
  assert.deepEqual(gated.levels, [
    { name: 'board', map: ['K..', '.G.', '...'], legend: { K: { tag: 'key' }, G: { gate: 'keys 1' } } },
  ]);
  const [{ id, tag, level, optional }] = gated.targets;
  assert.deepEqual([id, tag, level, optional], ['keys 1', 'key', 'board', true]);
  assert.equal(dab(gated, 2, 2, { kind: 'gate' }).targets.length, 1);
  assert.deepEqual(dab(gated, 1, 1, ERASER), { levels: [{ name: 'board', ...keyed.levels[0] }] });
  assert.equal(keyed.targets, undefined, 'an earlier revision is left as it was');
});

test('painting leaves the author’s own symbols alone, and what is painted already', () => {
  const file = { levels: [{ map: ['K'], legend: { K: { life: 40 } } }] };
  const painted = dab(file, 1, 1, { kind: 'key' });
  assert.deepEqual(painted.levels[0].legend, { K: { life: 40 }, A: { tag: 'key' } });
  assert.equal(dab(painted, 1, 1, { kind: 'key' }), painted);
});

test('a second level makes a campaign, unless exits or the author say otherwise', () => {
  const two = addLevel({}, SIDE);
  assert.equal(asCampaign(two).campaign, true);
  assert.equal(asCampaign({ ...two, campaign: false }).campaign, false);
  assert.equal(asCampaign(dab(two, 0, 0, { kind: 'exit', to: 1 })).campaign, undefined);
});

test('exits and targets follow a level that is renamed or moved, and go with one that is removed', () => {
  const file = {
    targets: [{ level: 'LEVEL_2' }, { levels: ['level 1', 'level 2'] }],
    levels: [{ map: ['1>'], legend: { '>': { exit: 'Level 2' } } }, { map: ['2'] }],
  };
  const renamed = asSent(renameLevel(file, 1, 'Cellar'));
  assert.deepEqual(renamed.targets, [{ level: 'Cellar' }, { levels: ['level 1', 'Cellar'] }]);
  assert.equal(renamed.levels[0].legend['>'].exit, 'Cellar');
  assert.deepEqual(moveLevel(file, 1, 0).levels[0], { name: 'level 2', map: ['2'] });
  assert.deepEqual(asSent(removeLevel(file, 1)), {
    targets: [{ levels: ['level 1'] }],
    levels: [{ name: 'level 1', map: ['1.'], legend: {} }],
  });
});

test('a fault in a legend entry or a target is shown on the cells that depend on it', () => {
  const file = dab(dab({}, 0, 0, { kind: 'gem' }), 2, 1, { kind: 'gate' });
  const placed = (key) => withCells(file, { key, message: 'is wrong', cells: [] });
  assert.deepEqual(placed('levels[0].legend.*.points').cells, [{ level: 0, row: 1, column: 1 }]);
  assert.deepEqual(placed('targets[0].tag').cells, [{ level: 0, row: 2, column: 3 }]);
  assert.match(placed('targets[0].tag').message, /needs a key.*is wrong/);
  assert.deepEqual(placed('timer.seconds').cells, []);
});

test('a level with nothing painted is warned of, and a generated one is not', () => {
  const levels = [{ map: ['.1.'] }, { name: 'Cellar', map: ['...', '...'] }, {}];
  assert.deepEqual(
    unpaintedLevels({ levels }).map(({ key, message }) => [key, message]),
    [['levels[1].map', 'nothing is painted on `Cellar` yet']],
  );
  assert.deepEqual(unpaintedLevels({}), []);
});

test('a journey’s level belongs to a board, and a board’s own targets follow a new name', () => {
  const first = { name: 'door', rules: { targets: [{ type: 'reach', level: 'cellar' }] } };
  const file = { journey: true, levels: [first, { name: 'cellar', same_board: true }, { name: 'roof' }] };
  assert.deepEqual(
    [boardOf(file, 1), boardOf(file, 2), boardOf({ ...file, journey: false }, 2)],
    [1, 2, undefined],
  );
  assert.equal(renameLevel(file, 1, 'vault').levels[0].rules.targets[0].level, 'vault');
});
