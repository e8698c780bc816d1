/** @import { Replay } from './file.js' */

import { absoluteUrl } from '../api.js';
import { distinctNames } from '../names.js';
import { h, render } from 'preact';
import { navigate } from '../navigation.js';
import { MatchScreen } from '../play/match-screen.js';
import { Stage } from '../play/stage.js';
import { byId, make, setVisible } from '../ui/dom.js';
import { colourSides } from '../ui/side-colours.js';
import { reasonOf, verdict } from '../verdict.js';
import { ReplayControls } from './controls.js';
import { Playhead, lengthOf, secondsAt } from './playhead.js';

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const SKIP_SECONDS = 5;
/** After a hidden tab or a stall, the replay carries on from where it was. */
const LONGEST_FRAME_MS = 250;

/** Plays a replay on the match screen, with controls to pause, seek and change speed. */
export class ReplayViewer {
  #replay;
  #controls;
  #ending;
  #listening = new AbortController();
  /** Null until the first seek is done. @type {{ playhead: Playhead, presenter: Stage } | null} */
  #showing = null;
  #stage = new Stage();
  #root = make('div', '');
  #seeking = false;
  #state = { seconds: 0, playing: true, speed: 1 };
  #frameAt = Infinity;

  /**
   * @param {string} id The match's.
   * @param {Replay} replay
   * @param {number} seconds Where to start.
   */
  constructor(id, replay, seconds) {
    this.#replay = replay;
    const state = this.#state;
    const marks = replay.highlights.map((each) => ({ ...each, seconds: secondsAt(replay, each.tick) }));
    // A link made while paused opens at that moment.
    const moment = () => (state.playing || this.#ended ? '' : `&t=${Math.floor(state.seconds)}`);
    this.#controls = new ReplayControls(lengthOf(replay), marks, {
      seek: (to) => this.#seek(to),
      toggle: () => this.#toggle(),
      nextSpeed: () => (state.speed = SPEEDS[(SPEEDS.indexOf(state.speed) + 1) % SPEEDS.length]),
      link: () => absoluteUrl(`?replay=${encodeURIComponent(id)}${moment()}`),
    });
    this.#ending = make(
      'div',
      { id: 'ending', className: 'overlay veil', role: 'status', hidden: true },
      make('h2', '', verdict({ ...replay.result, names: distinctNames(replay.result.names) })),
      make('p', '', reasonOf(replay.result, replay.rules)),
      make('a', { className: 'button primary', href: '?play' }, 'Play a match'),
    );
    colourSides(this.#controls.element, replay.rules);
    byId('old').append(this.#root);
    render(h(MatchScreen, { stage: this.#stage, setup: replay, role: 'replay', title: 'Replay', leave: () => navigate('./') }), this.#root);
    byId('match').after(this.#controls.element);
    byId('court').append(this.#ending);
    addEventListener('keydown', (event) => this.#press(event), { signal: this.#listening.signal });
    this.#seek(seconds);
  }

  close() {
    this.#listening.abort();
    this.#controls.element.remove();
    render(null, this.#root);
    this.#root.remove();
  }

  /** @param {number} now */
  frame(now) {
    const state = this.#state;
    const ms = Math.max(0, Math.min(now - this.#frameAt, LONGEST_FRAME_MS));
    this.#frameAt = now;
    if (!this.#showing) return;
    const { playhead, presenter } = this.#showing;
    const scene = playhead.advance(state.playing && !this.#seeking ? (ms / 1000) * state.speed : 0);
    presenter.occupants = playhead.occupants;
    if (scene) presenter.show(scene, now);
    if (this.#seeking) return;
    state.seconds = playhead.seconds;
    if (playhead.ended) state.playing = false;
    this.#controls.show(state);
    setVisible(this.#ending, playhead.ended);
  }

  get #ended() {
    return this.#state.seconds >= lengthOf(this.#replay);
  }

  /**
   * One seek runs at a time. Of those that are asked for meanwhile, as in a drag, only the newest follows.
   * @param {number} seconds
   */
  async #seek(seconds) {
    const state = this.#state;
    state.seconds = Math.max(0, Math.min(seconds, lengthOf(this.#replay)));
    if (this.#seeking) return;
    this.#seeking = true;
    for (let reached; reached !== state.seconds;) {
      reached = state.seconds;
      const { playhead, past } = await Playhead.at(this.#replay, this.#ended ? Infinity : reached);
      if (this.#listening.signal.aborted) return;
      this.#stage.begin(this.#replay, past);
      this.#showing = { playhead, presenter: this.#stage };
    }
    this.#seeking = false;
  }

  #toggle() {
    if (this.#ended) this.#seek(0);
    this.#state.playing = !this.#state.playing;
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.metaKey || document.querySelector('dialog[open]')) return;
    const skip = { ArrowLeft: -SKIP_SECONDS, ArrowRight: SKIP_SECONDS }[event.code];
    if (skip) this.#seek(this.#state.seconds + skip);
    else if (event.code === 'Space' && !(event.target instanceof HTMLButtonElement)) this.#toggle();
    else return;
    event.preventDefault();
  }
}
