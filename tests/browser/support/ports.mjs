import { once } from 'node:events';
import { createServer } from 'node:net';

/** For a program that cannot be told to take any port and say which. */
export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}
