// A room that is watched within another screen: a tournament's table, or a room in the console.

import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Welcome } from '../../types/wire';
import { Court } from '../draw/court.js';
import { formatScore, formatTime } from '../format.js';
import { distinctNames, marked } from '../names.js';
import type { Endpoint } from '../net/endpoint.js';
import { Session } from '../net/session.js';
import { summaryOf } from '../summary.js';
import { useFrame } from '../ui/hooks.js';
import { Name, SeatMark, sideColours } from '../ui/labels.js';
import { Cues } from './cues.js';
import './live-view.css';

/** How long a room in which nothing is played is worth showing: before its match, and after it. */
const PATIENCE_MS = { before: 6000, after: 3000 };

/** Watches one room at a time. */
export class LiveRoom {
  room: string | null = null;
  title = '';
  session: Session | null = null;
  /** By seat, as they were before the results, when people leave. */
  names: (string | null | undefined)[] = [];
  #lastPlayedAt = 0;
  #endpoint;
  #changed;

  constructor(endpoint: Endpoint, changed: () => void) {
    this.#endpoint = endpoint;
    this.#changed = changed;
  }

  /** Null stops watching. The same room is joined again only if that has failed. */
  watch(room: string | null, title = '') {
    this.#lastPlayedAt = performance.now();
    if (room === this.room && !this.session?.failure) return;
    this.close();
    Object.assign(this, { room, title, names: [], session: null });
    if (room)
      this.session = new Session(this.#endpoint, { name: '', room, spectate: true }, (message) => {
        if (message?.type !== 'room' || message.phase === 'results') return;
        this.names = distinctNames(message.seats.map((occupant) => occupant && marked(occupant)));
        this.#changed();
      });
    this.#changed();
  }

  /** Whether another room should have its turn. Call it on each frame. */
  isStale(now: number) {
    const { session } = this;
    const phase = session?.status === 'joined' && session.room?.phase;
    if (phase === 'countdown' || phase === 'playing') this.#lastPlayedAt = now;
    return !session || now - this.#lastPlayedAt > PATIENCE_MS[session.result ? 'after' : 'before'];
  }

  /** Its match has ended by being played, or cannot be watched. */
  get isOver() {
    return !!(this.session?.result ?? this.session?.failure);
  }

  close() {
    this.session?.leave();
  }
}

interface Props {
  live: LiveRoom;
  /** What to say while no room is watched. */
  otherwise(now: number): string;
  describeLobby?(session: Session, now: number): string;
}

/** Draws the match, with the scores and the clock. */
export function LiveView({ live, otherwise, describeLobby = () => 'Waiting for the players' }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const court = useRef<Court>(null);
  const match = useRef<{ welcome: Welcome; cues: Cues }>(null);
  const [shown, setShown] = useState({ blank: true, banner: '', clock: '', scores: [] as string[] });
  useLayoutEffect(() => void (court.current = new Court(element.current!)), []);

  function bannerOf(session: Session, isDrawn: boolean, now: number) {
    const { result, failure, room } = session;
    if (result) return summaryOf(result).verdict();
    if (failure || isDrawn) return failure?.message ?? '';
    return (room?.phase === 'lobby' && describeLobby(session, now)) || 'Starting…';
  }

  useFrame((now) => {
    const { session, names } = live;
    const [welcome, scene] = [session?.welcome, session?.frame(now)];
    let clock = '';
    if (welcome && scene && court.current) {
      if (match.current?.welcome !== welcome) {
        court.current.reset(welcome);
        match.current = { welcome, cues: new Cues(welcome) };
      }
      court.current.names = names;
      court.current.draw(scene, match.current.cues.of(scene), now);
      const { time_left, elapsed } = scene.meters;
      clock = scene.extras.sudden_death
        ? 'Sudden death'
        : formatTime((time_left ?? elapsed) / welcome.physics_hz);
    }
    const next = {
      blank: !scene,
      banner: session ? bannerOf(session, !!scene, now) : otherwise(now),
      clock,
      scores: scene?.players.map((player) => (player ? formatScore(player.score) : '')) ?? [],
    };
    if (JSON.stringify(next) !== JSON.stringify(shown)) setShown(next);
  });

  const rules = live.session?.welcome?.rules;
  return (
    <div id="live" class="stack">
      <p class="caption">
        <span>{live.title}</span>
        <b>{shown.clock}</b>
      </p>
      <div
        ref={element}
        class={shown.blank ? 'court blank' : 'court'}
        role="img"
        aria-label={shown.banner || 'A live match'}
      >
        <p class="banner" hidden={!shown.banner}>
          {shown.banner}
        </p>
      </div>
      <ol class="live-scores" style={rules && sideColours(rules)}>
        {live.names.map(
          (name, seat) =>
            name != null && (
              <li key={seat} class="row">
                <SeatMark seat={seat} />
                <Name name={name} />
                <b>{shown.scores[seat]}</b>
              </li>
            ),
        )}
      </ol>
    </div>
  );
}
