import type { ComponentChildren } from 'preact';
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
  const page = (id: string, title: string, contents: ComponentChildren) => (
    <Page id={id} title={title} tabs={TABS}>
      {contents}
    </Page>
  );
  const column = (contents: ComponentChildren) => <div class="column">{contents}</div>;
  if (key != null) return page('key-import', 'Use a key', <KeyImport text={key} />);
  if (player) return page('profile', 'Profile', column(<PublicProfile player={player} />));
  if (query.has('me')) return page('me', 'My matches', column(<OwnProfile />));
  return page(
    'history',
    'Replays and best scores',
    <>
      <History />
      <p>
        <a href="?replay">Open a replay file</a>
      </p>
    </>,
  );
}
