// What the records share with ranked play and the daily board.

import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { ModeRating, Profile } from '../../types/wire';
import { requestJson } from '../api.js';
import { counted, dotted } from '../format.js';
import { ModeTitle, Name } from '../ui/labels.js';
import { formatRating, ratingLine } from './wording.js';
import './parts.css';

/** The profile of a key's holder, for a screen that can do without it. Null if it cannot be had. */
export const profileOf = async (key: string | null) =>
  key ? requestJson<Profile>('me', { key }).catch(() => null) : null;

export const ReplayLink = ({ id, label }: { id: string; label: string }) => (
  <a class="button replay" href={`?replay=${encodeURIComponent(id)}`} aria-label={`Replay: ${label}`}>
    Replay
  </a>
);

/** Leads to a player's profile. A guest or a bot has none. */
export const PlayerLink = ({ player, children }: { player?: string | null; children: ComponentChildren }) =>
  player ? (
    <a class="player" href={`?player=${encodeURIComponent(player)}`}>
      {children}
    </a>
  ) : (
    <span class="player">{children}</span>
  );

export const PlayerName = ({ player, name }: { player?: string | null; name: string }) => (
  <PlayerLink player={player}>
    <Name name={name} />
  </PlayerLink>
);

/** Figures over their labels. */
export const Figures = ({ kind, of }: { kind: string; of: Record<string, string> }) => (
  <dl class={`figures wrap ${kind}`}>
    {Object.entries(of).map(([label, value]) => (
      <div key={label}>
        <dt class={kind === 'daily' ? 'caption' : ''}>{label}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

/** The chosen mode, which may be empty. It is kept in the URL, so it survives a reload and a visit to a replay. */
export function useChosenMode() {
  const [mode, setMode] = useState(new URLSearchParams(location.search).get('mode') ?? '');
  function choose(chosen: string) {
    const others = location.search.replace(/&mode=[^&]*/, '');
    history.replaceState(history.state, '', chosen ? `${others}&mode=${encodeURIComponent(chosen)}` : others);
    setMode(chosen);
  }
  return [mode, choose] as const;
}

/** An empty name stands for all modes. */
export function ModeFilter({
  modes,
  chosen,
  choose,
}: {
  modes: string[];
  chosen: string;
  choose(mode: string): void;
}) {
  const [first] = useState(chosen);
  return (
    <div class="choices" role="radiogroup" aria-label="Mode">
      {[...new Set([...modes, first])].map((mode) => (
        <label key={mode}>
          <input type="radio" name="mode-filter" checked={mode === chosen} onChange={() => choose(mode)} />
          <ModeTitle mode={mode || 'All'} />
        </label>
      ))}
    </div>
  );
}

export function RatingChart(of: ModeRating) {
  const { mode, bots, rating, uncertainty, provisional, matches, rank, history } = of;
  const played = counted(matches, 'ranked match', 'ranked matches');
  return (
    <figure class="rating-chart">
      <figcaption class="wrap">
        <b class="rating">{formatRating(rating, provisional)}</b>
        <small>{dotted(`± ${uncertainty}`, played, provisional && 'provisional')}</small>
        <a href={`?${bots ? 'bots' : 'leaderboard'}&mode=${encodeURIComponent(mode)}`}>
          {rank ? `No. ${rank}` : 'Leaderboard'}
        </a>
      </figcaption>
      {history.length > 0 && <RatingPlot history={history} />}
    </figure>
  );
}

function RatingPlot({ history }: Pick<ModeRating, 'history'>) {
  const { low, high, points } = ratingLine(history);
  const line = `M${points.join('L')}`;
  const span = counted(history.length, 'match', 'matches');
  return (
    <div role="img" aria-label={`From ${history[0].before} to ${history.at(-1)?.after} in ${span}`}>
      <svg class="plot" viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="area" d={`${line}V100H0Z`} />
        <path class="line" d={line} />
        <path class="latest" d={`M${points.at(-1)}h0`} />
      </svg>
      <small>{high}</small>
      <small>{low}</small>
    </div>
  );
}
