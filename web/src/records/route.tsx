import { useState } from 'preact/hooks';
import type { RouteProps } from '../navigation.js';
import { Page } from '../ui/page.js';
import { KeyImport } from './account.js';
import { History } from './matches.js';
import { OwnProfile, PublicProfile } from './profile.js';
import './records.css';

const TABS = [
  ['?history', 'All matches'],
  ['?me', 'My matches'],
];

export default function Records({ query }: RouteProps) {
  const [key] = useState(new URLSearchParams(location.hash.slice(1)).get('key'));
  const player = query.get('player');
  if (key != null)
    return (
      <Page id="key-import" title="Use a key" tabs={TABS}>
        <KeyImport text={key} />
      </Page>
    );
  if (player)
    return (
      <Page id="profile" title="Profile" tabs={TABS}>
        <div class="column">
          <PublicProfile player={player} />
        </div>
      </Page>
    );
  if (query.has('me'))
    return (
      <Page id="me" title="My matches" tabs={TABS}>
        <div class="column">
          <OwnProfile />
        </div>
      </Page>
    );
  return (
    <Page id="history" title="Replays and best scores" tabs={TABS}>
      <History />
    </Page>
  );
}
