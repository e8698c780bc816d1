// A replay on the match screen, over a bar with which to pause, seek and change speed. It comes from the server,
// or from a file if the address names no match.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { absoluteUrl, requestFile } from '../api.js';
import { dotted, formatTime } from '../format.js';
import { type RouteProps, goBack } from '../navigation.js';
import { MatchScreen } from '../play/match-screen.js';
import { BUILT_IN_RUN, runAddress } from '../play/run/address.js';
import { Stage } from '../play/stage.js';
import { summaryOf } from '../summary.js';
import { useFrame, useListener, useModel } from '../ui/hooks.js';
import { sideColours } from '../ui/labels.js';
import { Page } from '../ui/page.js';
import { Problem, useAction, useData } from '../ui/requests.js';
import { FailureScreen, Waiting } from '../ui/screen.js';
import { CopyButton } from '../ui/share.js';
import { reasonOf } from '../verdict.js';
import { NoPlayError, type Replay, readReplay } from './file.js';
import { Transport, secondsAt } from './playhead.js';
import './replay.css';

const SKIP_SECONDS = 5;

export default function Route({ query }: RouteProps) {
  const id = encodeURIComponent(query.get('replay') ?? '');
  return id ? <FromServer id={id} start={Number(query.get('t')) || 0} /> : <FromFile />;
}

function FromFile() {
  const [replay, setReplay] = useState<Replay>();
  const chooser = useRef<HTMLInputElement>(null);
  // A copy, since seeking reads it again, and the next league may write over the file.
  const open = async (file: File) => setReplay(await readReplay(await new Response(file.stream()).blob()));
  const opening = useAction(open, { inline: true });
  function take(input: HTMLInputElement) {
    const file = input.files?.[0];
    // Otherwise choosing the same file again would be no change.
    input.value = '';
    if (file) opening.run(file);
  }
  if (replay) return <Viewer replay={replay} start={0} />;
  return (
    <Page id="replay-file" title="Open a replay file">
      <h1>Open a replay file</h1>
      <div class="prompt">
        <p>Watch a match that a league or the Python package saved. The file stays on this device.</p>
        <button class="primary" data-first aria-busy={opening.busy} onClick={() => chooser.current?.click()}>
          Choose a file
        </button>
        <input ref={chooser} type="file" hidden onChange={({ currentTarget }) => take(currentTarget)} />
        <Problem error={opening.error} />
      </div>
    </Page>
  );
}

function FromServer({ id, start }: { id: string; start: number }) {
  const [progress, setProgress] = useState<number>();
  const [loading] = useState(() => new AbortController());
  useLayoutEffect(() => () => loading.abort(), [loading]);
  const { value: replay, error } = useData(async () => {
    const { signal } = loading;
    return readReplay(await requestFile(`matches/${id}/replay`, { signal }), {
      signal,
      onProgress: setProgress,
    });
  }, [id]);
  if (replay) return <Viewer id={id} replay={replay} start={start} />;
  if (error)
    return (
      <FailureScreen
        failure={{ code: error instanceof NoPlayError ? 'no_play' : 'not_found', message: error.message }}
      />
    );
  return (
    <Waiting>
      <progress aria-label="Loading the replay" value={progress} />
    </Waiting>
  );
}

/** A replay with no `id` is not on the server, and so has no link. */
function Viewer({ id, replay, start }: { id?: string; replay: Replay; start: number }) {
  const stage = useModel(() => new Stage());
  const transport = useModel(
    (changed) => new Transport(replay, start, (past) => stage.begin(replay, past), changed),
  );
  useFrame((now) => {
    const frame = transport.frame(now);
    if (!frame) return;
    stage.occupants = frame.occupants;
    stage.show(frame.scene, now);
  });
  useListener(window, 'keydown', (event) => {
    if (event.altKey || event.metaKey || document.querySelector('dialog[open]')) return;
    const skip = { ArrowLeft: -SKIP_SECONDS, ArrowRight: SKIP_SECONDS }[event.code];
    if (skip) transport.seek(transport.seconds + skip);
    else if (event.code === 'Space' && !(event.target instanceof HTMLButtonElement)) transport.toggle();
    else return;
    event.preventDefault();
  });
  const { result, rules } = replay;
  const summary = transport.isOver && summaryOf(result);
  const ending = summary && (
    <div id="ending" class="overlay veil" role="status">
      <h2>{summary.verdict()}</h2>
      <p>{dotted(summary.score, reasonOf(result, rules))}</p>
      {result.run && rules.name === BUILT_IN_RUN ? (
        <a class="button primary" href={runAddress(BUILT_IN_RUN, result.run.seed)}>
          Try this seed
        </a>
      ) : (
        <a class="button primary" href="?play">
          Play a match
        </a>
      )}
    </div>
  );
  // A link made while paused opens at that moment.
  const moment = () => (transport.playing || transport.isOver ? '' : `&t=${Math.floor(transport.seconds)}`);
  return (
    <>
      <MatchScreen
        stage={stage}
        setup={replay}
        role="replay"
        title="Replay"
        leave={() => goBack('?history')}
        overlay={ending}
      />
      <div id="replay-controls" class="dark" role="group" aria-label="Replay" style={sideColours(rules)}>
        <button id="toggle" onClick={() => transport.toggle()}>
          {transport.playing ? 'Pause' : transport.isOver ? 'Again' : 'Play'}
        </button>
        <Timeline replay={replay} transport={transport} />
        <button id="speed" title="Speed" onClick={() => transport.nextSpeed()}>
          {transport.speed}×
        </button>
        {id && (
          <CopyButton id="share" text={() => absoluteUrl(`?replay=${id}${moment()}`)}>
            Copy link
          </CopyButton>
        )}
      </div>
    </>
  );
}

/** The time, and a slider with marks for goals and power-ups. The slider moves on each frame, without a redraw. */
function Timeline({ replay, transport }: { replay: Replay; transport: Transport }) {
  const { length } = transport;
  const timeNow = () => `${formatTime(transport.seconds)} / ${formatTime(length)}`;
  const [time, setTime] = useState(timeNow);
  const [track, slider] = [useRef<HTMLDivElement>(null), useRef<HTMLInputElement>(null)];
  useFrame(() => {
    if (transport.isSeeking) return;
    slider.current!.valueAsNumber = transport.seconds;
    setTime(timeNow());
  });
  // Safari on iOS moves a slider only by its thumb, and not for a tap elsewhere.
  function touch({ pointerType, clientX }: PointerEvent) {
    const { left, width } = track.current!.getBoundingClientRect();
    if (pointerType === 'touch') transport.seek(((clientX - left) / width) * length);
  }
  return (
    <>
      <div id="replay-caption">
        <span id="replay-time">{time}</span>
        <small id="highlight-legend" aria-hidden="true">
          {['goal', 'power-up'].map((kind) => (
            <span key={kind}>
              <i class={kind} />
              {kind}
            </span>
          ))}
        </small>
      </div>
      <div id="timeline">
        <div id="highlights" aria-hidden="true" ref={track}>
          {replay.highlights.map(({ kind, seat, tick }) => (
            <i
              key={`${kind} ${tick}`}
              class={seat == null ? kind : `${kind} seat-${seat}`}
              style={{ left: `${(secondsAt(replay, tick) / length) * 100}%` }}
            />
          ))}
        </div>
        <input
          id="seek"
          ref={slider}
          type="range"
          min={0}
          max={length}
          step="any"
          aria-label="Position"
          aria-valuetext={time}
          onInput={({ currentTarget }) => transport.seek(currentTarget.valueAsNumber)}
          onPointerDown={touch}
        />
      </div>
    </>
  );
}
