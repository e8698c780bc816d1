// What a player can do with their key: move it to another device, take one that a link brings, or be forgotten.
// A link has the key in its fragment, which no browser sends to a server.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Profile } from '../../types/wire';
import { absoluteUrl, requestFile, requestJson } from '../api.js';
import { counted, isolated } from '../format.js';
import { isKey, replaceKey, setPlayerName, storedKey } from '../identity.js';
import { redirect } from '../navigation.js';
import { toast } from '../ui/notices.js';
import { ActionButton, Loaded, Problem, useAction, useData } from '../ui/requests.js';
import { Panel } from '../ui/page.js';
import { CopyField } from '../ui/share.js';
import { profileOf } from './parts.js';
import { sum } from './wording.js';

const FORGETTING = {
  title: 'Forget you?',
  text: 'Your totals, ratings and best scores are deleted, and your matches and replays say “Anonymous” instead of your name. This cannot be undone.',
  yes: 'Yes, forget me',
};

export function Account({ ownKey }: { ownKey: string }) {
  const [showsLink, setShowsLink] = useState(false);
  const forget = useAction(
    async () => {
      await requestJson('me', { method: 'DELETE', key: ownKey });
      replaceKey(null);
      setPlayerName('');
      redirect('./');
      toast('You have been forgotten.');
    },
    { question: FORGETTING, inline: true },
  );
  return (
    <div id="account" class="columns">
      <Panel title="Your key">
        {showsLink ? (
          <TransferLink link={absoluteUrl(`?me#key=${ownKey}`)} />
        ) : (
          <div class="action stack">
            <p>There is no account: a secret key in this browser says that these matches are yours.</p>
            <button onClick={() => setShowsLink(true)}>Use on another device</button>
          </div>
        )}
      </Panel>
      <div class="wide">
        <Panel title="Your data">
          <div class="action stack">
            <p>The server can remove your name from every match and replay, and delete your totals.</p>
            <button aria-busy={forget.busy} onClick={() => forget.run()}>
              Forget me
            </button>
            <Problem error={forget.error} />
          </div>
        </Panel>
      </div>
    </div>
  );
}

function TransferLink({ link }: { link: string }) {
  // A GET would put the key in the query, and so in the logs of proxies.
  const { value: svg, error } = useData(
    async () => (await requestFile('qr', { method: 'POST', body: { text: link } })).text(),
    [link],
  );
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => place.current?.querySelector('button')?.focus(), []);
  return (
    <div class="action stack" ref={place}>
      <p>
        Scan this or open the link on your other device. <b>Keep it to yourself:</b> whoever has it can play
        as you, and erase your record.
      </p>
      {error ? (
        <Problem error={`There is no QR code, but the link works. ${error.message}`} />
      ) : (
        <img
          class="qr"
          src={svg && `data:image/svg+xml,${encodeURIComponent(svg)}`}
          alt="QR code of the link with your key"
        />
      )}
      <CopyField id="key-link" label="Link with your key" text={link} />
    </div>
  );
}

function describe(profile: Profile | null) {
  if (!profile) return '';
  const matches = counted(sum(profile.totals, 'matches'), 'match', 'matches');
  return profile.name ? ` (${isolated(profile.name)}, ${matches})` : ` (${matches})`;
}

const DeadEnd = ({ title, children }: { title: string; children: string }) => (
  <>
    <h1>{title}</h1>
    <p class="lead">{children}</p>
    <button onClick={() => redirect('?me')}>Continue</button>
  </>
);

/** It always asks, because anyone can send such a link, and its owner would see every match that is played with it. */
export function KeyImport({ text }: { text: string }) {
  // The key must not stay in the address bar, or in the list that Back goes through.
  useLayoutEffect(() => history.replaceState(history.state, '', '?me'), []);
  const key = text.toLowerCase();
  return (
    <div class="prompt">
      {!isKey(key) ? (
        <DeadEnd title="That link is incomplete">
          Copy it again on the other device, or scan the code there.
        </DeadEnd>
      ) : key === storedKey() ? (
        <DeadEnd title="Nothing to do">This browser already has that key.</DeadEnd>
      ) : (
        <KeyOffer offered={key} />
      )}
    </div>
  );
}

function KeyOffer({ offered }: { offered: string }) {
  const data = useData(() => Promise.all([profileOf(offered), profileOf(storedKey())]), [offered]);
  const [isBlocked, setBlocked] = useState(false);
  if (isBlocked)
    return (
      <DeadEnd title="The key cannot be kept">
        Allow site data for this page, and open the link again.
      </DeadEnd>
    );

  function accept(name?: string | null) {
    replaceKey(offered);
    if (storedKey() !== offered) return setBlocked(true);
    if (name) setPlayerName(name);
    redirect('?me');
  }
  return (
    <Loaded data={data}>
      {([theirs, own]) => {
        const losesNothing = !storedKey() || own?.totals.length === 0;
        return (
          <>
            <h1>{theirs?.name ? `Play as ${isolated(theirs.name)} here?` : 'Use this key here?'}</h1>
            <p class="lead">
              The link holds a player’s key{describe(theirs)}. Use it only if it is your own.
            </p>
            {!losesNothing && (
              <p role="alert" class="error">
                This replaces the key in this browser{describe(own)}. The two records are not merged, and you
                lose this one unless you keep its own link.
              </p>
            )}
            <div class="row wrap">
              <ActionButton class="primary" action={() => accept(theirs?.name)}>
                {losesNothing ? 'Use this key' : 'Replace my key'}
              </ActionButton>
              <button onClick={() => redirect('?me')}>Cancel</button>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
