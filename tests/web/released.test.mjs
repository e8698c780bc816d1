import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { readReplay } from '../../web/src/replay/file.js';
import { Reel } from '../../web/src/replay/reel.js';

const stored = new URL('../fixtures/stored/', import.meta.url);

for (const version of readdirSync(stored)) {
  test(`the replays of version ${version} play to their results`, async () => {
    const read = (name) => readFileSync(new URL(`${version}/${name}`, stored));
    const { finished } = JSON.parse(read('memory.json'));
    assert.ok(finished.length > 0);
    for (const { mode, scores } of finished) {
      const reel = new Reel(await readReplay(new Uint8Array(read(`${mode}.replay`))));
      reel.seek(0);
      while (!reel.ended) reel.advance(0.1);
      assert.deepEqual(reel.advance(0).players.map((player) => player.score), scores);
      assert.equal(reel.entrants[0].name, 'Zoë 李');
    }
  });
}
