import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { Checker, Draft, saveDraft, savedDrafts } from '../../web/src/editor/draft.js';

const newDraft = () => new Draft({ source: 'name = "a"', file: { name: 'a' }, stale: null });
const verdictFor = (name, faults = []) => ({
  source: `name = "${name}"`,
  file: { name },
  faults,
  warnings: [],
});

/** A draft whose checker's requests wait to be answered, and whose one timer waits to be fired. */
function checkedDraft() {
  const [draft, requests] = [newDraft(), []];
  let timer = null;
  const clock = { setTimeout: (run) => (timer = run), clearTimeout: () => (timer = null) };
  const ask = (revision, simulate) =>
    new Promise((resolve, reject) => requests.push({ revision, simulate, resolve, reject }));
  const pause = () => {
    const run = timer;
    timer = null;
    run?.();
    return setImmediate();
  };
  const answer = (verdict) => {
    requests.shift()[verdict instanceof Error ? 'reject' : 'resolve'](verdict);
    return setImmediate();
  };
  return { draft, requests, pause, answer, checker: new Checker(draft, ask, clock, () => {}) };
}

test('the changes of one gesture are undone together, and a cancelled one leaves no trace', () => {
  const draft = newDraft();
  for (const name of ['b', 'c']) draft.setFile({ name }, 'first');
  draft.undo();
  assert.deepEqual([draft.file.name, draft.canUndo], ['a', false]);
  draft.setFile({ name: 'd' }, 'second');
  draft.cancel('second');
  assert.equal(draft.file.name, 'a');
  draft.redo();
  draft.cancel('third');
  assert.equal(draft.file.name, 'c');
});

test('text that is not converted yet cannot be overwritten from the board', () => {
  const draft = newDraft();
  draft.setSource('name = "b"');
  draft.setFile({ name: 'c' });
  assert.deepEqual([draft.file, draft.revision.source], [null, 'name = "b"']);
  draft.accept(draft.revision, verdictFor('b'));
  assert.deepEqual(draft.file, { name: 'b' });
});

test('an answer about an earlier revision is ignored, and one request runs at a time', async () => {
  const { draft, requests, pause, answer, checker } = checkedDraft();
  draft.setFile({ name: 'b' });
  await pause();
  draft.setFile({ name: 'c' });
  const settled = checker.settle();
  await pause();
  assert.equal(requests.length, 1);
  await answer(verdictFor('b', ['old fault']));
  assert.deepEqual([draft.file.name, draft.faults, draft.isChecked], ['c', [], false]);
  await answer(verdictFor('c'));
  await settled;
  assert.deepEqual(draft.revision, { source: 'name = "c"', file: { name: 'c' }, stale: null });
});

test('a failed request loses nothing and is made again, and a sound draft is then simulated once', async () => {
  const { draft, requests, pause, answer, checker } = checkedDraft();
  draft.setFile({ name: 'b' });
  await pause();
  await answer(new Error('no answer'));
  assert.deepEqual([checker.failure.message, draft.file.name], ['no answer', 'b']);
  for (const simulate of [false, true]) {
    await pause();
    assert.equal(requests[0].simulate, simulate);
    await answer(verdictFor('b'));
  }
  await pause();
  assert.deepEqual([checker.failure, requests], [null, []]);
});

test('stored drafts of version 1 open, and a draft past the limit replaces none', (t) => {
  const fixture = '[{"id":"k3","savedAt":1,"revision":{"source":"# mine","file":{},"stale":null}}]';
  const items = new Map([['brickpong.drafts.1', fixture]]);
  globalThis.window = { localStorage: { getItem: (key) => items.get(key), setItem: items.set.bind(items) } };
  t.after(() => delete globalThis.window);
  const kept = Array.from({ length: 50 }, (_, id) => saveDraft(String(id), newDraft().revision));
  assert.equal(kept.indexOf(false), 49);
  assert.equal(savedDrafts().at(-1).revision.source, '# mine');
  assert.ok(saveDraft('k3', newDraft().revision));
});
