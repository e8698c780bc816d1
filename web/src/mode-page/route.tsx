import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { enterRoom } from '../navigation.js';
import { openSharedMode } from './page.js';

export default function Route({ query }: RouteProps) {
  function open() {
    return openSharedMode(query.get('mode') ?? '', enterRoom);
  }
  return <Legacy open={open} />;
}
