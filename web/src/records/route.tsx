import type { RouteProps } from '../navigation.js';
import { Legacy } from '../ui/legacy.js';
import { openHistory } from './history.js';
import { openKeyImport } from './key-import.js';
import { openOwnProfile, openPublicProfile } from './profile.js';

export default function Route({ query }: RouteProps) {
  function open() {
    const [key, player] = [new URLSearchParams(location.hash.slice(1)).get('key'), query.get('player')];
    if (key != null) return openKeyImport(key);
    if (player) return openPublicProfile(player);
    return query.has('me') ? openOwnProfile() : openHistory();
  }
  return <Legacy open={open} />;
}
