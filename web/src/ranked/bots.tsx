// The bots' ladder, and an unrated match against a bot that waits on it.

import { useState } from 'preact/hooks';
import type { Leaderboard } from '../../types/wire';
import { requestJson } from '../api.js';
import { ContestMatch, type Seat } from '../contest/match.js';
import { Ranking, Reserving } from '../contest/parts.js';
import { counted } from '../format.js';
import { storedKey } from '../identity.js';
import { marked } from '../names.js';
import { redirect } from '../navigation.js';
import type { Failure } from '../net/connection.js';
import { formatRating } from '../records/wording.js';
import { Name } from '../ui/labels.js';
import { toast } from '../ui/notices.js';
import { Panel } from '../ui/page.js';
import { ActionButton, Loaded, useData } from '../ui/requests.js';
import { FailureScreen } from '../ui/screen.js';

export const BOTS_ADDRESS = '?bots';
/** A bot may wait for only a few seconds. */
const REFRESH_MS = 2000;

const nameOf = ({ name }: { name: string }) => marked({ name, program: true });

export function BotLadder({ mode, challenge }: { mode: string; challenge(bot: string): void }) {
  const path = `leaderboard?bots=true&mode=${encodeURIComponent(mode)}&limit=100`;
  const data = useData(() => requestJson<Leaderboard>(path, { key: storedKey() }), [path], REFRESH_MS);
  return (
    <Loaded data={data}>
      {({ players, waiting = [] }) => (
        <div class="columns">
          <div class="column">
            <p>
              These are programs that people have written. They are rated only against each other. You can
              challenge one that is waiting, and that match changes no rating.
            </p>
            <Panel title="Waiting now">
              {!waiting.length && <p class="none">No bot is waiting for a match.</p>}
              <ul id="waiting-bots" class="ranking">
                {waiting.map((bot) => (
                  <li key={bot.player} class="row wrap">
                    <div class="entrant row wrap">
                      <Name name={nameOf(bot)} />
                      <small>{formatRating(bot.rating, bot.provisional)}</small>
                    </div>
                    <ActionButton
                      class="primary"
                      aria-label={`Challenge ${bot.name}`}
                      action={() => challenge(bot.player)}
                    >
                      Challenge
                    </ActionButton>
                  </li>
                ))}
              </ul>
            </Panel>
          </div>
          <Panel title={`Best bots in ${mode}`}>
            <Ranking
              empty="No bot has a rating yet."
              rows={players.map((row) => ({
                ...row,
                name: nameOf(row),
                note: counted(row.matches, 'match', 'matches'),
                value: formatRating(row.rating, row.provisional),
              }))}
            />
          </Panel>
        </div>
      )}
    </Loaded>
  );
}

/** Asks for a match against `bot`, unless this tab already holds a seat in one. */
export function Challenge({ held, bot }: { held: Seat | null; bot: string }) {
  const [seat, setSeat] = useState(held);
  const [failure, setFailure] = useState<Failure>();
  const mode = new URLSearchParams(location.search).get('mode');
  const back = () => redirect(mode ? `${BOTS_ADDRESS}&mode=${encodeURIComponent(mode)}` : BOTS_ADDRESS);
  function failed(failure: Failure) {
    if (failure.code !== 'conflict') return setFailure(failure);
    toast(failure.message);
    back();
  }
  if (failure) return <FailureScreen failure={failure} />;
  if (!seat) return <Reserving wish={{ challenge: bot }} reserved={setSeat} failed={failed} />;
  return (
    <ContestMatch
      seat={seat}
      address={BOTS_ADDRESS}
      title="Challenge, not rated"
      exit={back}
      outcome={(_, { rules }) => (
        <div class="row wrap">
          <a class="button primary" href={`${BOTS_ADDRESS}&mode=${encodeURIComponent(rules.name)}`}>
            Back to the bots
          </a>
        </div>
      )}
    />
  );
}
