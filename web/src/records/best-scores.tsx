// A mode's best scores, one table at a time.

import { useState } from 'preact/hooks';
import type { BestScore, BestScoreTable } from '../../types/wire';
import { requestJson } from '../api.js';
import { ago, dotted, formatScore } from '../format.js';
import { storedKey } from '../identity.js';
import { distinctNames } from '../names.js';
import { useModeTitle } from '../ui/labels.js';
import { Panel } from '../ui/page.js';
import { Loaded, useData } from '../ui/requests.js';
import { PlayerName, ReplayLink, profileOf } from './parts.js';
import { describeOpponents, describeTable } from './wording.js';

/** The viewer's own best score is shown too, if it is among those that are asked for. */
const BEST_SCORES = { shown: 10, asked: 100 };

interface Props {
  mode: string;
  team: boolean;
}

/** Give it a new key for another mode. `isStandIn` says that the viewer asked for all modes. */
export function BestScores({ mode, team, isStandIn }: Props & { isStandIn: boolean }) {
  const title = useModeTitle(mode);
  const path = `scores/tables?mode=${encodeURIComponent(mode)}`;
  const data = useData(() => requestJson<BestScoreTable[]>(path, { key: storedKey() }), [path]);
  const [chosen, choose] = useState<string>();
  const table = chosen ?? data.value?.[0]?.id;
  return (
    <Panel title={mode ? `Best scores in ${title}` : 'Best scores'}>
      {isStandIn && <p>These are for {title} only. Choose another mode to see its own.</p>}
      <Loaded data={data}>
        {(tables) =>
          table ? (
            <>
              <select
                id="score-table"
                aria-label="Table"
                value={table}
                onChange={({ currentTarget }) => choose(currentTarget.value)}
              >
                {tables.map((each) => (
                  <option key={each.id} value={each.id}>
                    {describeTable(each, team)}
                  </option>
                ))}
              </select>
              <Table key={table} {...{ mode, team, table }} />
            </>
          ) : (
            <ol id="best" class="lines">
              <li class="none">No score yet.</li>
            </ol>
          )
        }
      </Loaded>
      <small id="what-counts">
        Only public matches count, played from start to end: quick play, or a public room. “Start a run” is
        private, so those runs are in “My matches”.
      </small>
    </Panel>
  );
}

function Table({ mode, team, table }: Props & { table: string }) {
  const path = `scores?${new URLSearchParams({ mode, table, limit: String(BEST_SCORES.asked) })}`;
  const data = useData(() => requestJson<BestScore[]>(path, { key: storedKey() }), [path]);
  const own = useData(() => profileOf(storedKey()), []).value?.player;
  const names = distinctNames(data.value?.map(({ name }) => name) ?? []);
  return (
    <Loaded data={data}>
      {(scores) => (
        <ol id="best" class="lines">
          {scores.map(
            ({ id, player, score, against, ended_at_ms }, index) =>
              (index < BEST_SCORES.shown || (own && player === own)) && (
                <li key={`${id} ${names[index]}`}>
                  <b class="place">{index + 1}</b>
                  <div class="entry row wrap">
                    <PlayerName player={player} name={names[index]} />
                    <b class="points">{formatScore(score)}</b>
                    <ReplayLink id={id} label={names[index]} />
                  </div>
                  <small>{dotted(describeOpponents(against, team), ago(Date.now() - ended_at_ms))}</small>
                </li>
              ),
          )}
        </ol>
      )}
    </Loaded>
  );
}
