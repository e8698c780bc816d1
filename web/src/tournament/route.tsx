// First, so that the other sheets can override it.
import '../ui/page.css';
import { roomCode } from '../format.js';
import type { RouteProps } from '../navigation.js';
import { BigScreen } from './big-screen.js';
import { Creation } from './create.js';
import { EntrantScreen } from './entrant.js';
import { Organiser } from './organiser.js';
import './tournament.css';

export default function Tournament({ query }: RouteProps) {
  const code = roomCode(query.get('tournament') ?? '');
  if (!code) return <Creation wanted={query.get('mode')} />;
  if (query.has('screen')) return <BigScreen code={code} />;
  return query.has('organise') ? <Organiser code={code} /> : <EntrantScreen code={code} />;
}
