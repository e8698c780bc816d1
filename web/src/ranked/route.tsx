import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { openLeaderboard } from './leaderboard.js';
import { openRanked } from './screen.js';

export default function Route({ query }: RouteProps) {
  function open() {
    const mode = query.get('ranked');
    return mode == null ? openLeaderboard() : openRanked(mode);
  }
  return <Legacy open={open} />;
}
