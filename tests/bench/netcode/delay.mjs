import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** Passes data on late, each piece by its own amount, but in order, as TCP would. */
function relay(from, to, delayMs) {
  const queue = [];
  const flush = () => {
    while (queue.length && queue[0].due <= performance.now()) to.write(queue.shift().data);
    if (queue.length) setTimeout(flush, Math.max(0, queue[0].due - performance.now()));
  };
  from.on('data', (data) => {
    if (queue.push({ data, due: performance.now() + delayMs() }) === 1) flush();
  });
  from.on('error', () => {}).on('close', () => to.destroy());
}

/** A loopback proxy to a loopback port. Each way takes half the round trip, give or take the whole jitter. */
export async function startDelayingProxy(port, roundTripMs, jitterMs) {
  const delayMs = () => roundTripMs / 2 + (2 * Math.random() - 1) * jitterMs;
  const listener = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port, noDelay: true });
    relay(near, far, delayMs);
    relay(far, near, delayMs);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return listener;
}
