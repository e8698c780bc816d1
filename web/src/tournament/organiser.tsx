// The organiser's page. Whatever cannot be undone asks first, and a refusal is shown in the server's words.

import { useState } from 'preact/hooks';
import type { Tournament } from '../../types/wire';
import { absoluteUrl } from '../api.js';
import { counted, isolated, ordinal } from '../format.js';
import { Choice, Dialog } from '../ui/dialog.js';
import { useModel } from '../ui/hooks.js';
import { Name } from '../ui/labels.js';
import { ActionButton, Form } from '../ui/requests.js';
import { Page, Panel } from '../ui/page.js';
import { FailureScreen } from '../ui/screen.js';
import { CodeLetters, CopyField, LocalWarning } from '../ui/share.js';
import {
  entryAddress,
  hostKeyOf,
  isHostKey,
  keepHostKey,
  order,
  organiserAddress,
  screenAddress,
} from './access.js';
import { Feed } from './feed.js';
import { EntryQr, Heading, Podium, StandingsPanel } from './parts.js';
import { namesOf } from './rounds.js';
import {
  type Drawing,
  type Place,
  RoundList,
  ViewLinks,
  WatchCard,
  tableLabel,
  useLiveRoom,
  useLobbies,
} from './tables.js';

const PAGE = { id: 'organiser', title: 'Organise a tournament' };
const FORFEIT = 'forfeit';
const ENDING = {
  title: 'End the tournament now?',
  text: 'The standings become final as they are. Matches that are running do not count.',
  yes: 'End it',
};

type Send = (order: string, body?: object) => Promise<void>;

/** Keeps the host key that the address brings, and takes it out of the address bar. False if it is not whole. */
function takeLinkedKey(code: string) {
  const brought = new URLSearchParams(location.hash.slice(1)).get('host');
  if (location.hash) history.replaceState(history.state, '', organiserAddress(code));
  if (brought && isHostKey(brought)) keepHostKey(code, brought);
  return brought == null || isHostKey(brought);
}

export function Organiser({ code }: { code: string }) {
  const [isWhole] = useState(() => takeLinkedKey(code));
  const [hostKey, setHostKey] = useState(() => hostKeyOf(code));
  if (hostKey) return <Desk code={code} hostKey={hostKey} ordered={() => setHostKey(hostKeyOf(code))} />;
  return (
    <Page {...PAGE}>
      <div class="prompt">
        <h1>{isWhole ? 'You are not the organiser' : 'That link is incomplete'}</h1>
        <p class="lead">
          Only the browser that created this tournament can organise it. That one has a link for this device,
          under “Organise from another device”.
          {!isWhole && ' Copy the whole of it again.'}
        </p>
        <a class="button primary" href={entryAddress(code)}>
          Go to the tournament
        </a>
      </div>
    </Page>
  );
}

function Desk({ code, hostKey, ordered }: { code: string; hostKey: string; ordered(): void }) {
  const feed = useModel((changed) => new Feed(code, changed).watch());
  const { tournament, failure } = feed;
  const [live, lobbies] = [useLiveRoom(), useLobbies(tournament)];
  const [correcting, setCorrecting] = useState<Place | null>(null);
  if (failure) return <FailureScreen failure={failure} />;

  const send: Send = async (name, body) =>
    feed.accept(await order<Tournament>(code, name, body).finally(ordered));
  const inEntry = tournament?.phase === 'entry';
  const drawing: Drawing | null = tournament && {
    tournament,
    lobbies,
    names: namesOf(tournament.standings),
    actions(table, round) {
      const verb = table.finished ? 'Correct' : 'Decide';
      return (
        <>
          <ViewLinks table={table} round={round} live={live} replays />
          <button
            class="link"
            aria-label={tableLabel(verb, table, round)}
            onClick={() => setCorrecting({ table, round })}
          >
            {verb}
          </button>
          {round === tournament.round && <PlayAgain table={table} round={round} send={send} />}
        </>
      );
    },
  };
  return (
    <Page {...PAGE}>
      <Heading feed={feed} />
      <WatchCard live={live} />
      {drawing && tournament && (
        <div class="columns">
          <div class="column wide">
            {tournament.phase === 'running' && <RoundControls tournament={tournament} send={send} />}
            {tournament.phase === 'finished' && <Ending tournament={tournament} />}
            {tournament.round > 0 && <RoundList drawing={drawing} count={tournament.rounds.length} />}
            <Panel title={inEntry ? '1 · Share the code' : 'The code'}>
              <Invitation code={code} />
            </Panel>
            <Panel title={inEntry ? '2 · Show it to the room' : 'Other screens'}>
              <OtherScreens {...tournament} />
            </Panel>
            {inEntry && <StartControls tournament={tournament} send={send} />}
          </div>
          <StandingsPanel
            summary={tournament}
            rows={tournament.standings}
            action={({ player, status }, name) =>
              status !== 'removed' && <Remove player={player} name={name} send={send} />
            }
          />
        </div>
      )}
      <details>
        <summary>
          <b>Organise from another device</b>
        </summary>
        <p class="none">Keep this link to yourself. Whoever has it can remove entrants and change results.</p>
        {/* The key is in the link's fragment, which no browser sends to a server. */}
        <CopyField label="Organiser’s link" text={absoluteUrl(`${organiserAddress(code)}#host=${hostKey}`)} />
      </details>
      {correcting && drawing && (
        <Correction {...correcting} names={drawing.names} send={send} onClose={() => setCorrecting(null)} />
      )}
    </Page>
  );
}

const Invitation = ({ code }: { code: string }) => (
  <div id="entry-card" class="card dark stack">
    <div class="row wrap">
      <div class="grow stack">
        <CodeLetters code={code} />
        <small>Entrants scan this, or type the code on the front page.</small>
      </div>
      <EntryQr code={code} />
    </div>
    <CopyField label="Link to enter" text={absoluteUrl(entryAddress(code))} />
    <LocalWarning />
  </div>
);

/** Each link opens a new tab, so the organiser's page stays. */
const OtherScreens = ({ code, phase }: Tournament) => (
  <div class="controls stack">
    <div class="row wrap">
      <a class="button" href={screenAddress(code)} target="_blank">
        Open the big screen
      </a>
      {phase !== 'finished' && (
        <a class="button" href={entryAddress(code)} target="_blank">
          Play too
        </a>
      )}
    </div>
    <p class="none">
      {phase === 'finished'
        ? 'The big screen shows the podium and the standings.'
        : 'The big screen is optional. It shows the code, the standings and a live match. If you play too, keep that tab in front, or use your phone.'}
    </p>
  </div>
);

function StartControls({ tournament: { entrants, format }, send }: { tournament: Tournament; send: Send }) {
  const late =
    format === 'swiss'
      ? 'Latecomers can still enter until the last round.'
      : 'Nobody can enter a knockout after its start.';
  return (
    <Panel title="3 · Start when everyone is in">
      <div class="controls stack">
        <div class="row wrap">
          <ActionButton id="start" class="primary" disabled={entrants < 2} action={() => send('start')}>
            {entrants < 2 ? 'Start' : `Start with ${counted(entrants, 'player')}`}
          </ActionButton>
        </div>
        <p class="none">{entrants < 2 ? 'It takes at least two entrants.' : late}</p>
      </div>
    </Panel>
  );
}

function RoundControls({ tournament, send }: { tournament: Tournament; send: Send }) {
  const { held, next_round_in_ms, round, planned_rounds } = tournament;
  const inBreak = next_round_in_ms != null;
  return (
    <div class="controls stack">
      <div class="row wrap">
        {inBreak && (
          <ActionButton class="primary" action={() => send('hold', { held: false })}>
            Start the next round
          </ActionButton>
        )}
        {round < (planned_rounds ?? 0) && !(held && inBreak) && (
          <ActionButton id="hold" action={() => send('hold', { held: !held })}>
            {held ? 'Release the hold' : 'Hold the next round'}
          </ActionButton>
        )}
        <ActionButton id="finish" class="link" question={ENDING} action={() => send('finish')}>
          End now
        </ActionButton>
      </div>
      <p class="none">
        {held ? 'The next round waits for you.' : 'You need do nothing more: each round starts by itself.'}
      </p>
    </div>
  );
}

const Ending = ({ tournament }: { tournament: Tournament }) => (
  <div class="controls stack">
    <Podium tournament={tournament} />
    <div class="row wrap">
      <a class="button primary" href={entryAddress(tournament.code)}>
        See the results page
      </a>
    </div>
    <p class="none">The entry link now leads to the results and the replays.</p>
  </div>
);

const Remove = ({ player, name, send }: { player: string; name: string; send: Send }) => (
  <ActionButton
    class="link remove"
    aria-label={`Remove ${name}`}
    question={{
      title: `Remove ${isolated(name)}?`,
      text: 'They forfeit any match that they are in, and cannot enter again.',
      yes: 'Remove',
    }}
    action={() => send('remove', { player })}
  >
    Remove
  </ActionButton>
);

const PlayAgain = ({ table, round, send }: Place & { send: Send }) => (
  <ActionButton
    class="link"
    aria-label={tableLabel('Play again', table, round)}
    question={{
      title: `Play table ${table.table} again?`,
      text: `${table.finished ? 'Its result' : 'The match that is running'} is dropped, and its players are taken to a new match at once.`,
      yes: 'Play again',
    }}
    action={() => send('replay', { round, table: table.table })}
  >
    Play again
  </ActionButton>
);

interface CorrectionProps extends Place {
  names: Map<string, string>;
  send: Send;
  onClose(): void;
}

/** Sets a table's places. If that is refused, the dialog stays open and says why. */
function Correction({ table, round, names, send, onClose }: CorrectionProps) {
  const { players, results, finished } = table;
  const places = [...players.map((_, index) => index + 1), null];
  async function save(chosen: Record<string, string>) {
    const given = players.map((player) => [
      player,
      chosen[player] === FORFEIT ? null : Number(chosen[player]),
    ]);
    await send('correct', { round, table: table.table, places: Object.fromEntries(given) });
    onClose();
  }
  return (
    <Dialog id="correction" class="narrow" title={`Round ${round}, table ${table.table}`} onClose={onClose}>
      <Form action={save} class="stack">
        <p>
          Give each player a place. Equal places are a tie.{' '}
          {finished
            ? 'Everyone will see that the result was corrected.'
            : 'This stops the match that is running.'}
        </p>
        {players.map((player, index) => (
          <fieldset key={player}>
            <legend>
              <Name name={names.get(player) ?? ''} />
            </legend>
            <div class="choices">
              {places.map((place) => (
                <Choice
                  key={place ?? FORFEIT}
                  name={player}
                  value={place ?? FORFEIT}
                  required
                  defaultChecked={place === results[index]?.place}
                >
                  {place ? ordinal(place) : 'Forfeit'}
                </Choice>
              ))}
            </div>
          </fieldset>
        ))}
        <button class="primary">Save the result</button>
      </Form>
    </Dialog>
  );
}
