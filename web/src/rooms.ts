import type { CreatedRoom } from '../types/wire';
import { requestJson } from './api.js';

export const createRoom = (body: object, key?: string | null) =>
  requestJson<CreatedRoom>('rooms', { method: 'POST', body, key });
