import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { GameOver } from '../../types/wire';
import { drawPoster } from '../draw/floor.js';
import { counted, dotted, formatScore, formatTime } from '../format.js';
import { type Line, summaryOf } from '../summary.js';
import { Name, SeatMark, sideColours } from '../ui/labels.js';
import { useLatest } from '../ui/hooks.js';
import { speak } from '../ui/notices.js';
import { Screen } from '../ui/screen.js';
import { isShared, reasonOf, statsOf } from '../verdict.js';
import { Actions, type RoomProps } from './actions.js';
import type { SeenMatch } from './live-match.js';
import { LeaveLink, useRunParts } from './match-screen.js';
import { Reactions } from './reactions.js';
import type * as Lists from './results-lists.js';
import type { RoomView } from './room-view.js';

interface ResultsProps extends RoomProps {
  result: GameOver;
  /** A contest's way on. It takes the place of the next match, and of the room's links. */
  outcome?: ComponentChildren;
  /** Absent until it has been fetched. */
  lists?: typeof Lists;
}

/** The view's seats may already be those of the next match. */
export function Results({ visit, view, leave, openPanel, result, outcome, lists }: ResultsProps) {
  const { welcome, room, people, self } = view;
  const { winners, ticks, unsaved } = result;
  const [ending] = useState(() => visit.match.ending);
  const run = useRunParts(welcome.rules);
  const { lines, verdict } = summaryOf(result, people);
  const title = verdict(lines.find(({ known, left }) => known === self && !left)?.seat);
  const reason = reasonOf(result, welcome.rules);
  // Only a result that is told again, as when a name in it is reset, is said again.
  const said = useLatest(`${title} ${reason}`);
  useLayoutEffect(() => speak(said.current), [said, result]);
  const countsMisses = statsOf(result)[1][0] === 'misses';
  const colour = isShared(result) ? 'shared' : winners.length ? `seat-${winners[0]}` : '';
  return (
    <Screen
      id="results"
      data-match={result.id}
      class={`split ${colour}`}
      style={sideColours(result)}
      title={welcome.room}
      label={title}
    >
      <div class="sheet">
        <header>
          <div class="row wrap">
            <p id="series" class="caption grow">
              {dotted(
                welcome.rules.name,
                room.contest ?? `match ${room.matches}`,
                formatTime(ticks / welcome.physics_hz),
              )}
            </p>
            <nav class="row wrap links">
              {ticks > 0 && !unsaved && (
                <a id="watch-replay" href={`?replay=${encodeURIComponent(result.id)}`} target="_blank">
                  Replay
                </a>
              )}
              {openPanel && (
                <>
                  <button class="open-room link" onClick={openPanel}>
                    Room
                  </button>
                  <LeaveLink leave={leave} />
                </>
              )}
            </nav>
          </div>
          <h1 id="verdict">{title}</h1>
          <p id="reason" class="lead">
            {reason}
          </p>
          {countsMisses && ticks > 0 && <small>Each miss is a goal for the other side.</small>}
          {unsaved && (
            <p id="unsaved" role="status">
              <b class="state awaited">Not saved yet</b> The server is still trying to store this result. It
              counts once that is done.
            </p>
          )}
        </header>
        {run && <run.RunEnding result={result} view={view} />}
        <table>
          <thead>
            <tr class="caption">
              <th class="rank">
                <span class="unseen">Rank</span>
              </th>
              <th>Player</th>
              <th class="stat">Saves</th>
              <th class="stat">{countsMisses ? 'Misses' : 'Goals'}</th>
              <th class="stat">Bricks</th>
              <th>Score</th>
            </tr>
          </thead>
          <tbody id="ranks">
            {lines.map((line) => (
              <ResultRow key={line.label} line={line} result={result} view={view} />
            ))}
          </tbody>
        </table>
        {openPanel && view.alone && welcome.rules.run ? (
          <div class="actions row wrap">
            <button class="primary" data-first onClick={() => visit.send({ type: 'ready' })}>
              New run
            </button>
          </div>
        ) : openPanel ? (
          <>
            <Actions visit={visit} view={view} />
            {lists && <lists.BotLevel visit={visit} view={view} />}
            {lists && <lists.LineUp view={view} />}
            {lists && <lists.QueueChips view={view} title="Then" />}
            <Reactions send={visit.send} />
            {lists && <lists.Tally view={view} />}
          </>
        ) : (
          <div id="outcome" class="stack">
            {outcome}
          </div>
        )}
      </div>
      {ending && <Poster ending={ending} finish={(canvas) => run?.drawPosterBoss(canvas, ending, result)} />}
    </Screen>
  );
}

function ResultRow({ line, result, view }: { line: Line; result: GameOver; view: RoomView }) {
  const { seat, label, known, stats, score, earned, from, left } = line;
  const at = (ticks = 0) => formatTime(ticks / view.welcome.physics_hz);
  const notes = dotted(
    known === view.self && 'you',
    line.bot && (line.level ? `level ${line.level} bot` : 'bot'),
    from && `joined at ${at(from)}`,
    left && `left at ${at(line.to)}`,
    earned !== score && (earned >= 0 || score < 0) && `earned ${formatScore(earned)}`,
  );
  const outcome = left ? 'left' : result.winners.includes(seat) ? 'winner' : '';
  return (
    <tr class={`seat-${seat} ${outcome}`}>
      <td class="rank">{stats?.rank ?? '–'}</td>
      <th scope="row">
        <div class="who row">
          <SeatMark seat={seat} />
          <div class="grow">
            <Name name={label} />
            <small>{notes}</small>
            {/* A narrow screen has no room for the columns, and shows this line instead. */}
            <small class="in-brief">
              {stats && dotted(...statsOf(result).map(([stat, one]) => counted(stats[stat], one, stat)))}
            </small>
          </div>
        </div>
      </th>
      {statsOf(result).map(([stat]) => {
        const value = stats?.[stat];
        const isBest =
          stat !== 'misses' && value && result.stats.every((other) => (other?.[stat] ?? 0) <= value);
        return (
          <td key={stat} class={isBest ? 'stat best' : 'stat'}>
            {value ?? (stat === 'saves' ? line.saves : '–')}
          </td>
        );
      })}
      <td class="points">{formatScore(score)}</td>
    </tr>
  );
}

function Poster({ ending, finish }: { ending: SeenMatch; finish: (canvas: HTMLCanvasElement) => void }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => drawPoster(canvas.current!, ending), [ending]);
  useLayoutEffect(() => finish(canvas.current!));
  return (
    <figure id="poster" class="art">
      <canvas
        id="poster-canvas"
        role="img"
        aria-label="The court, with a mark for each broken brick"
        ref={canvas}
      />
      <figcaption class="caption">Who broke what</figcaption>
    </figure>
  );
}
