// The page that starts a run, on a new seed or on a friend's.

import { storedKey } from '../identity.js';
import { type RouteProps, enterRoom } from '../navigation.js';
import { createRoom } from '../rooms.js';
import { Canvas } from '../ui/canvas.js';
import { useIsMounted } from '../ui/hooks.js';
import { NameInput } from '../ui/labels.js';
import { Page } from '../ui/page.js';
import { ActionButton, Form } from '../ui/requests.js';
import { GoOn } from '../go-on.js';
import { BUILT_IN_RUN, runIn } from '../play/run/address.js';
import { drawPortrait } from '../play/run/boss.js';
import './route.css';

export default function Route({ query }: RouteProps) {
  const isShown = useIsMounted();
  async function open(ready: boolean) {
    const { code, host_key } = await createRoom({ ...runIn(query), bots: false }, storedKey());
    if (isShown.current) enterRoom({ room: code, host_key, ready });
  }
  const isDare = query.has('seed');
  return (
    <Page id="run" title="A run">
      <div class="columns">
        <div class="column">
          <div class="heading">
            {isDare && <p class="caption clipped">Seed {query.get('seed')}</p>}
            <h1>{isDare ? 'Beat a friend’s run' : 'How deep can you go?'}</h1>
            <p class="lead">
              {isDare
                ? 'You get the boards that they got.'
                : 'New boards every time, each harder than the last.'}
            </p>
          </div>
          <GoOn mode={query.get('mode') || BUILT_IN_RUN} what="run" />
          <Form class="stack" action={() => open(true)}>
            <NameInput aria-label="Your name" />
            <div class="row wrap">
              <button class="primary fill" data-first>
                Start the run
              </button>
              <ActionButton class="fill" action={() => open(false)}>
                Bring friends
              </ActionButton>
            </div>
          </Form>
          <ul class="lines">
            <li>
              <p>
                <b>Clear a board, pick an upgrade.</b> They combine, and some have a price.
              </p>
            </li>
            <li>
              <p>
                <b>Lives are shared.</b> A miss costs one, and so does the clock. Faint balls are spares, and
                cost nothing.
              </p>
            </li>
            <li>
              <p>
                <b>Bosses shoot back.</b> Dodge a bolt, or smash as it lands to parry it.
              </p>
            </li>
          </ul>
        </div>
        <Canvas id="portrait" pixels={800} look={null} draw={drawPortrait} aria-hidden />
      </div>
    </Page>
  );
}
