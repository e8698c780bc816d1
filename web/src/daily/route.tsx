import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { DailyScreen } from './screen.js';

export default function Route({ query }: RouteProps) {
  function open() {
    return new DailyScreen(query.get('daily') ?? '');
  }
  return <Legacy open={open} />;
}
