import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { Playback } from '../../web/src/net/playback.js';
import { Highlights, readReplay } from '../../web/src/replay/file.js';
import { Playhead, lengthOf } from '../../web/src/replay/playhead.js';
import { BrickMarks } from '../../web/src/draw/brick-marks.js';
import { bytesOf, real, welcome } from './fixture.mjs';

const batches = real.map(({ json }) => json);
const start = batches[0].tick;
const roster = [
  { tick: start, seat: 0, name: 'Bot', bot: 'easy' },
  { tick: start, seat: 1, name: 'Ada', bot: null },
  { tick: start + 600, seat: 0, name: 'Bo', bot: null },
  { tick: start + 900, seat: 1, name: 'Bo', bot: null },
];
const TICKS = batches.at(-1).tick - start;

function replayFile({ version = 1, journal = Buffer.from('journal'), frames = real.map(bytesOf), ticks = TICKS } = {}) {
  const header = Buffer.from(JSON.stringify({ ...welcome, roster, result: { ticks } }));
  const framed = [header, journal, ...frames].flatMap((part) => [
    new Uint8Array(Uint32Array.of(part.length).buffer),
    part,
  ]);
  return new Blob(['BPRP', Uint8Array.of(version), gzipSync(Buffer.concat(framed))]);
}

const pictureOf = ({ balls, players, meters, grid }) => structuredClone({ balls, players, meters, grid });

function marksOf(updates) {
  const marks = new BrickMarks(welcome.arena.cells);
  marks.noteOwners(batches[0].snapshot.balls);
  for (const update of updates) marks.record(update);
  return marks.asUpdates().filter(({ cell }) => cell != null);
}

test('playing and seeking both show what the batches give, across segments', async () => {
  const replay = await readReplay(replayFile());
  assert.ok(replay.segments.length > 1);
  assert.equal(lengthOf(replay), 12);
  const truth = new Playback(welcome.rules.team);
  for (const batch of batches) truth.add(batch);
  const happened = truth.sceneAt(start).events;

  const { playhead } = await Playhead.at(replay, 0);
  for (let seconds = 0.25; seconds <= 12; seconds += 0.25) {
    const expected = truth.sceneAt(start + seconds * welcome.physics_hz);
    happened.push(...expected.events);
    await playhead.buffered;
    const played = playhead.advance(0.25);
    assert.deepEqual(
      [pictureOf(played), played.events],
      [pictureOf(expected), expected.events],
      `${seconds} s`,
    );

    const sought = await Playhead.at(replay, seconds);
    const scene = sought.playhead.advance(0);
    assert.deepEqual([pictureOf(scene), scene.events], [pictureOf(expected), []], `${seconds} s`);
    assert.deepEqual(marksOf(sought.past), marksOf(happened), `${seconds} s`);
  }
  assert.ok(playhead.ended && marksOf(happened).length > 0);
});

test('playing waits at the end of a segment until the next is unpacked', async () => {
  const replay = await readReplay(replayFile());
  const { playhead } = await Playhead.at(replay, 0);
  assert.equal(playhead.advance(99).tick, replay.segments[0].to);
  await playhead.buffered;
  assert.equal(playhead.advance(99).tick, replay.segments[1].to);
});

test('a seat has the name of whoever held it then, and equal names differ', async () => {
  const replay = await readReplay(replayFile());
  const namesAt = async (seconds) =>
    (await Playhead.at(replay, seconds)).playhead.occupants.flatMap((each) => each?.name ?? []).join();
  assert.deepEqual(await Promise.all([-3, 4.9, 5, 99].map(namesAt)), [
    'Bot,Ada',
    'Bot,Ada',
    'Bo,Ada',
    'Bo,Bo 2',
  ]);
});

test("the slider's marks name the scorer, and are few however busy the match", () => {
  const highlights = new Highlights(10_000);
  const miss = (tick) => highlights.record({ type: 'bounce', surface: 'goal', seat: 0, tick });
  miss(5);
  highlights.record({ type: 'score', cause: 'goal', seat: 2, tick: 5 });
  highlights.record({ type: 'bounce', surface: 'paddle', seat: 1, tick: 300 });
  highlights.record({ type: 'power_up', seat: 1, tick: 7 });
  miss(500);
  assert.deepEqual(highlights.all, [
    { kind: 'goal', tick: 5, seat: 2 },
    { kind: 'power-up', tick: 7, seat: 1 },
    { kind: 'goal', tick: 500, seat: null },
  ]);
  for (let tick = 0; tick < 10_000; tick++) miss(tick);
  assert.equal(highlights.all.length, 101);
});

test('a replay that unpacks to over 64 MiB opens', async () => {
  // An update of an unknown type travels as JSON behind the tag 0xf8 and its length, which here is 2 ** 21.
  const json = Buffer.from('{"type":"padding"}'.padEnd(2 ** 21));
  const padded = (frame) => Buffer.concat([frame, Uint8Array.of(0xf8, 0x80, 0x80, 0x80, 0x01), json]);
  const every = Math.floor(real.length / 33);
  const frames = real.map(bytesOf).map((frame, index) => (index % every ? frame : padded(frame)));
  assert.ok(frames.reduce((sum, frame) => sum + frame.length, 0) > 64 << 20);
  const replay = await readReplay(replayFile({ frames }));
  assert.ok((await Playhead.at(replay, Infinity)).playhead.ended);
});

test('a journal of any length is passed over', async () => {
  assert.equal(lengthOf(await readReplay(replayFile({ journal: Buffer.alloc(20 << 20) }))), 12);
});

test('a file that cannot be played says why', async () => {
  await assert.rejects(readReplay(new Blob(['<html>'])), /not a replay/);
  await assert.rejects(readReplay(replayFile({ version: 2 })), /newer version/);
  await assert.rejects(readReplay(replayFile({ ticks: 0, frames: [] })), /before any play/);
  for (const file of [
    replayFile().slice(0, -30),
    replayFile({ frames: [] }),
    replayFile({ frames: real.slice(1).map(bytesOf) }),
    replayFile({ frames: [bytesOf(real[0]), Buffer.alloc(17 << 20)] }),
  ]) {
    await assert.rejects(readReplay(file), /damaged/);
  }
});

test('in a run the timeline marks lost lives, and neither spare balls nor bolts', () => {
  const highlights = new Highlights(10_000, 3);
  for (const update of [
    { type: 'bounce', tick: 100, id: 1, seat: 3, surface: 'goal' },
    { type: 'meters', tick: 500, meters: { lives: 5 } },
    { type: 'pickup', tick: 900, id: 1, seat: 3, kind: 'bolt' },
    { type: 'pickup_end', tick: 1000, id: 1, caught: true },
    { type: 'meters', tick: 1000, meters: { lives: 4 } },
  ])
    highlights.record(update);
  assert.deepEqual(highlights.all, [{ kind: 'goal', tick: 1000, seat: null }]);
});
