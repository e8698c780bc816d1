import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { readReplay } from '../../web/src/replay/file.js';
import { Playhead } from '../../web/src/replay/playhead.js';
import { bytesOf, real, welcome } from './fixture.mjs';

const start = real[0].json.tick;
const roster = [
  { tick: start, seat: 0, name: 'Bot', bot: 'easy' },
  { tick: start + 600, seat: 0, name: 'Ada', bot: null },
];

function replayFile(version = 1) {
  const parts = [
    Buffer.from(JSON.stringify({ ...welcome, roster })),
    Buffer.from('journal'),
    ...real.map(bytesOf),
  ];
  const framed = parts.flatMap((part) => [new Uint8Array(Uint32Array.of(part.length).buffer), part]);
  return new Uint8Array([...Buffer.from('BPRP'), version, ...gzipSync(Buffer.concat(framed))]);
}

const pictureOf = ({ balls, players, meters, grid }) => structuredClone({ balls, players, meters, grid });

test('seeking to a moment, from either side, shows what playing up to it shows', async () => {
  const replay = await readReplay(replayFile());
  const [played, sought] = [new Playhead(replay), new Playhead(replay)];
  played.seek(0);
  assert.equal(played.length, 12);
  while (!played.ended) {
    const scene = played.advance(0.375);
    sought.seek(12 - played.seconds);
    sought.seek(played.seconds);
    assert.deepEqual(pictureOf(sought.advance(0)), pictureOf(scene), `at ${played.seconds} s`);
  }
});

test('a seek announces nothing that it passed over', async () => {
  const playhead = new Playhead(await readReplay(replayFile()));
  assert.ok(playhead.seek(6.5).length > 0);
  assert.deepEqual(playhead.advance(0).events, []);
});

test('a seat has the name of whoever held it then', async () => {
  const playhead = new Playhead(await readReplay(replayFile()));
  const nameAt = (seconds) => (playhead.seek(seconds), playhead.occupants[0].name);
  assert.deepEqual([-3, 4.9, 5, 99].map(nameAt), ['Bot', 'Bot', 'Ada', 'Ada']);
});

test('a file that cannot be played says why', async () => {
  await assert.rejects(readReplay(new Uint8Array(Buffer.from('<html>'))), /not a replay/);
  await assert.rejects(readReplay(replayFile(2)), /newer version/);
  await assert.rejects(readReplay(replayFile().slice(0, -30)), /damaged/);
});
