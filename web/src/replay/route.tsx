import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { ReplayScreen } from './screen.js';

export default function Route({ query }: RouteProps) {
  function open() {
    return new ReplayScreen(query.get('replay') ?? '', Number(query.get('t')) || 0);
  }
  return <Legacy open={open} />;
}
