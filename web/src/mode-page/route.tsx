// The page that a shared mode's link opens.

import type { ModeDetails } from '../../types/editor';
import { ModePictures } from '../editor/picture.js';
import { storedKey } from '../identity.js';
import { editorAddress, journeyAddress, matchUp } from '../modes.js';
import { type RouteProps, enterRoom } from '../navigation.js';
import { createRoom } from '../rooms.js';
import { NameInput } from '../ui/labels.js';
import { useIsMounted } from '../ui/hooks.js';
import { ReportButton } from '../ui/report-link.js';
import { ActionButton, Form, Loaded, useData } from '../ui/requests.js';
import { Page, Panel } from '../ui/page.js';
import { LinkCard, fetchMode } from '../ui/shared-modes.js';
import './page.css';

export default function Route({ query }: RouteProps) {
  const data = useData(() => fetchMode(query.get('mode')?.trim() ?? ''), []);
  return (
    <Page id="shared-mode" title={data.value?.title ?? 'A shared board'}>
      <div class="columns">
        {!data.value && <h1 class="unseen">A shared board</h1>}
        <Loaded data={data}>{(mode) => <Mode mode={mode} />}</Loaded>
      </div>
    </Page>
  );
}

const Mode = ({ mode }: { mode: ModeDetails }) => (
  <>
    <div class="column">
      <div class="heading">
        <p class="caption">{`${mode.shared ? 'A player’s board' : 'A mode'} · ${matchUp(mode) ?? 'all v all'}`}</p>
        <h1 dir="auto">{mode.title}</h1>
        <p class="lead" dir="auto">
          {mode.description}
        </p>
      </div>
      {mode.boards ? (
        <a class="button primary" href={journeyAddress(mode.name)}>
          Open the map
        </a>
      ) : (
        <PlayForm mode={mode.name} />
      )}
      <div class="row wrap links">
        <a href={editorAddress(mode.name)}>Open in the editor</a>
        {!mode.team && <a href={`?tournament&mode=${encodeURIComponent(mode.name)}`}>Run a tournament</a>}
        {mode.shared && (
          <ReportButton
            label="Report this mode"
            subjects={[{ label: mode.title, target: { mode: mode.name } }]}
          />
        )}
      </div>
    </div>
    <div id="mode-pictures">
      <ModePictures source={mode.source} />
    </div>
    <Panel title="Invite friends">
      <LinkCard id={mode.name} />
    </Panel>
  </>
);

function PlayForm({ mode }: { mode: string }) {
  const isShown = useIsMounted();
  async function openLobby() {
    const { code, host_key } = await createRoom({ mode }, storedKey());
    if (isShown.current) enterRoom({ room: code, host_key });
  }
  return (
    <Form id="mode-play" class="stack" action={() => enterRoom({ mode })}>
      <label class="caption" for="guest-name">
        Your name
      </label>
      <NameInput id="guest-name" />
      <div class="ways">
        <button class="primary">Play now</button>
        <small>Starts at once. Friends who press it later join the match under way.</small>
        <ActionButton class="primary" action={openLobby}>
          Wait for friends
        </ActionButton>
        <small>Opens a lobby with its own link to send. You all start together.</small>
      </div>
    </Form>
  );
}
