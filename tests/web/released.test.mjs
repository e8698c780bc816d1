import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { readReplay } from '../../web/src/replay/file.js';
import { Playhead } from '../../web/src/replay/playhead.js';

const stored = new URL('../fixtures/stored/', import.meta.url);

for (const version of readdirSync(stored)) {
  test(`the replays of version ${version} play to their results`, async () => {
    const read = (name) => readFileSync(new URL(`${version}/${name}`, stored));
    const { finished } = JSON.parse(read('memory.json'));
    assert.ok(finished.length > 0);
    for (const { mode, scores } of finished) {
      const { playhead } = await Playhead.at(await readReplay(new Blob([read(`${mode}.replay`)])), 0);
      for (; !playhead.ended; await playhead.buffered) playhead.advance(0.1);
      assert.deepEqual(
        playhead.advance(0).players.map((player) => player.score),
        scores,
      );
      assert.equal(playhead.occupants[0].name, 'Zoë 李');
    }
  });
}
