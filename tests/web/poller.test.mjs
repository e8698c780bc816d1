import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as settle } from 'node:timers/promises';
import { Poller } from '../../web/src/admin/poller.js';
import { fakeEndpoint } from './fake-endpoint.mjs';

/** A poller whose requests the test answers. */
function start() {
  const { endpoint, pass } = fakeEndpoint();
  const [requests, shown, page] = [[], [], new EventTarget()];
  const poll = {
    everyMs: 1000,
    fetch: () => new Promise((resolve, reject) => requests.push({ resolve, reject })),
    show: (answer, asked) => shown.push([answer, asked]),
    failed: (error) => shown.push(error),
  };
  return {
    poller: new Poller(poll, endpoint.clock, page),
    requests,
    shown,
    pass,
    answer: (index, value) => (requests[index].resolve(value), settle()),
    setHidden: (hidden) => Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange')),
  };
}

test('a slow answer delays the next request, and a failure does not end the polling', async () => {
  const { requests, shown, pass, answer } = start();
  pass(5000);
  assert.equal(requests.length, 1);
  requests[0].reject('down');
  await settle();
  pass(1001);
  await answer(1, 'a');
  pass(1001);
  await answer(2, 'b');
  assert.deepEqual(shown, ['down', ['a', true], ['b', false]]);
});

test('an answer that a newer request has overtaken is not shown', async () => {
  const { poller, shown, answer } = start();
  poller.refresh();
  await answer(1, 'new');
  await answer(0, 'old');
  assert.deepEqual(shown, [['new', true]]);
});

test('nothing is fetched while the tab is hidden, or once the poller is closed', async () => {
  const { poller, requests, shown, pass, answer, setHidden } = start();
  await answer(0, 'a');
  setHidden(true);
  pass(5000);
  assert.equal(requests.length, 1);
  setHidden(false);
  assert.equal(requests.length, 2);
  poller.close();
  await answer(1, 'b');
  setHidden(false);
  pass(5000);
  assert.deepEqual([requests.length, shown.length], [2, 1]);
});
