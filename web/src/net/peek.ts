import type { Join, ServerMessage } from '../../types/wire';
import { Connection } from './connection.js';
import type { Endpoint } from './endpoint.js';

/** Watches a room or a tournament until its first message of this type. Null if it cannot be watched. */
export function peek<Type extends ServerMessage['type']>(
  endpoint: Endpoint,
  place: Pick<Join, 'room' | 'tournament'>,
  type: Type,
) {
  type Wanted = Extract<ServerMessage, { type: Type }>;
  return new Promise<Wanted | null>((resolve) => {
    function receive(message: ServerMessage) {
      if (message.type !== type) return;
      connection.send({ type: 'leave' });
      connection.close();
      resolve(message as Wanted);
    }
    const join = { ...place, name: '', spectate: true };
    const connection = new Connection(endpoint, join, { message: receive, failed: () => resolve(null) });
  });
}
