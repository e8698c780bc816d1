// How bots' matches of the draft went: their length, who won, and where the balls were.

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Simulation } from '../../types/editor';
import { counted, formatTime } from '../format.js';
import { type Sided, sidesOf } from '../sides.js';
import { useLatest } from '../ui/hooks.js';
import { SeatMark, sideColours } from '../ui/labels.js';
import { Loaded, useData } from '../ui/requests.js';
import { Panel } from '../ui/page.js';
import type { Bench } from './bench.js';
import { type Subject, levelName, levelsOf } from './levels.js';
import { LevelPicture } from './picture.js';
import { simulateMode } from './requests.js';

const SEAT_NAMES = ['Right', 'Top', 'Left', 'Bottom'];
const BARS = 12;
const HEAT_PIXELS = 720;

interface Props {
  bench: Bench;
  settle: () => Promise<void>;
  /** It changes whenever the pane is opened again. */
  visit: number;
}

export function SimulationPane({ bench, settle, visit }: Props) {
  const { draft } = bench;
  const [asked, ask] = useState({ players: '' });
  const run = useData(async () => {
    await settle();
    if (draft.faults.length) throw new Error(`Mend this first: ${draft.faults[0].message}`);
    const [{ source }, { subject }] = [draft.revision, bench];
    return { source, subject, simulation: await simulateMode(source, asked.players) };
  }, [asked]);
  const isOutdated = !!run.value && (!!draft.revision.stale || draft.revision.source !== run.value.source);
  const refresh = useLatest(() => (isOutdated || run.error) && ask({ ...asked }));
  useLayoutEffect(() => void refresh.current(), [visit, refresh]);
  return (
    <div id="simulation" class="stack">
      <div class="row wrap">
        <select
          aria-label="Bots"
          value={asked.players}
          onChange={({ currentTarget }) => ask({ players: currentTarget.value })}
        >
          <option value="">Every seat</option>
          {[1, 2, 3, 4].map((count) => (
            <option key={count} value={count}>
              {counted(count, 'bot')}
            </option>
          ))}
        </select>
        <button onClick={() => (run.value || run.error) && ask({ ...asked })}>Simulate again</button>
      </div>
      {isOutdated && <p class="none">The mode has changed since these matches.</p>}
      <Loaded data={run}>
        {({ simulation, subject }) => <Report simulation={simulation} subject={subject} />}
      </Loaded>
    </div>
  );
}

function Report({ simulation, subject }: { simulation: Simulation; subject: Subject }) {
  const { matches, players, seconds, unfinished, won, endings, seats, heat, warnings } = simulation;
  const facts = [
    `${counted(matches, 'match', 'matches')} with ${counted(players, 'bot')}`,
    ...endings.map((ending) => `${ending.matches} of them ended with “${ending.reason}”`),
    ...(unfinished ? [`${unfinished} of them went on too long, and the simulation stopped there`] : []),
  ];
  return (
    <>
      {warnings.map(({ message }) => (
        <p key={message} role="alert">
          {message}
        </p>
      ))}
      <Panel title="Length of a match">
        <p>
          <b id="median">{formatTime(seconds.median)}</b> is the median
        </p>
        <Histogram simulation={simulation} />
        <ul>
          {facts.map((fact) => (
            <li key={fact}>
              <small>{fact}</small>
            </li>
          ))}
        </ul>
      </Panel>
      <Panel title="Share of wins">
        <ul class="shares" style={sideColours(subject.file)}>
          {won != null && (
            <Share percent={Math.round((100 * won) / (matches - unfinished || 1))}>The team</Share>
          )}
          {won == null &&
            sharesOfWins(seats, subject.file).map(({ side, percent }) => (
              <Share key={side[0]} seat={side[0]} percent={percent}>
                {side.map((seat) => (
                  <span key={seat}>
                    <SeatMark seat={seat} />
                    {SEAT_NAMES[seat]}
                  </span>
                ))}
              </Share>
            ))}
        </ul>
      </Panel>
      <Panel title="Where the balls went">
        <div class="heat">
          {heat.map(
            ({ level, counts }) =>
              level < levelsOf(subject.file).length && (
                <HeatMap key={level} subject={{ ...subject, level }} counts={counts} />
              ),
          )}
        </div>
      </Panel>
    </>
  );
}

/** Each side's share of all first places, in percentages that add up to 100. A tie is a first place for each side in it. */
function sharesOfWins(seats: Simulation['seats'], sided: Sided) {
  const sides = sidesOf(sided)
    .map((side) => seats.filter(({ seat }) => side.includes(seat)))
    .filter((allies) => allies.length);
  const total = sides.reduce((sum, [{ wins }]) => sum + wins, 0) || 1;
  let winsSoFar = 0;
  // Rounding the running total keeps the roundings from adding up.
  const percentSoFar = () => Math.round((100 * winsSoFar) / total);
  return sides.map((allies) => {
    const before = percentSoFar();
    winsSoFar += allies[0].wins;
    return { side: allies.map(({ seat }) => seat), percent: percentSoFar() - before };
  });
}

const Share = ({
  seat,
  percent,
  children,
}: {
  seat?: number;
  percent: number;
  children: ComponentChildren;
}) => (
  <li class={seat == null ? undefined : `seat-${seat}`}>
    <span class="allies">{children}</span>
    <i class="share" style={{ '--share': percent / 100 }} />
    <b>{percent}%</b>
  </li>
);

function Histogram({ simulation: { lengths, seconds } }: { simulation: Simulation }) {
  const { shortest, longest } = seconds;
  const counts: number[] = Array(BARS).fill(0);
  for (const length of lengths)
    counts[Math.max(0, Math.round(((length - shortest) / (longest - shortest || 1)) * (BARS - 1)))]++;
  return (
    <div>
      <div class="histogram" aria-hidden="true">
        {counts.map((count, bar) => (
          <i key={bar} style={{ '--share': count / Math.max(...counts) }} />
        ))}
      </div>
      <small class="ends">
        <span>shortest {formatTime(shortest)}</span>
        <span>longest {formatTime(longest)}</span>
      </small>
    </div>
  );
}

function HeatMap({ subject, counts }: { subject: Subject; counts: number[] }) {
  const name = levelName(subject.file, subject.level);
  return (
    <figure>
      <LevelPicture
        subject={subject}
        heat={counts}
        pixels={HEAT_PIXELS}
        role="img"
        aria-label={`${name}, redder where balls were more often`}
      />
      <figcaption>
        <small>{counts.some(Boolean) ? name : `${name}: never reached`}</small>
      </figcaption>
    </figure>
  );
}
