import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { roomCode } from '../format.js';
import { BigScreen } from './big-screen.js';
import { openCreation } from './create.js';
import { EntrantScreen } from './entrant.js';
import { openOrganiser } from './organiser.js';

export default function Route({ query }: RouteProps) {
  function open() {
    const code = roomCode(query.get('tournament') ?? '');
    if (!code) return openCreation();
    if (query.has('screen')) return new BigScreen(code);
    return query.has('organise') ? openOrganiser(code) : new EntrantScreen(code);
  }
  return <Legacy open={open} />;
}
