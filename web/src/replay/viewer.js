/** @import { Activity } from '../../types/client' */

import { absoluteUrl, messageOf, request } from '../api.js';
import { formatTime } from '../format.js';
import { MatchPresenter } from '../play/presenter.js';
import { copyButton } from '../ui/clipboard.js';
import { byId, setText, setVisible, showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { verdict } from '../ui/results.js';
import { readReplay } from './file.js';
import { Playhead } from './playhead.js';

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const SKIP_SECONDS = 5;
/** After a hidden tab or a stall, the replay carries on from where it was. */
const LONGEST_FRAME_MS = 250;

const slider = byId('seek', HTMLInputElement);
let shareLink = () => '';
copyButton(byId('share'), () => shareLink());

/**
 * Plays a stored match on the match screen, with controls to pause, seek and change speed.
 * @implements {Activity}
 */
export class ReplayViewer {
  #listening = new AbortController();
  /** @type {{ playhead: Playhead, presenter: MatchPresenter } | null} */
  #showing = null;
  #playing = true;
  #speed = 1;
  #frameAt = Infinity;

  /**
   * @param {string} id
   * @param {number} seconds Where to start.
   */
  constructor(id, seconds) {
    document.body.dataset.role = 'replay';
    showScreen('waiting');
    this.#load(id, seconds).catch((error) => {
      if (!this.#listening.signal.aborted) showFailure({ code: 'not_found', message: messageOf(error) });
    });
  }

  close() {
    this.#listening.abort();
    setVisible(byId('ending'), false);
  }

  /** @param {number} now */
  frame(now) {
    if (!this.#showing) return;
    const { playhead, presenter } = this.#showing;
    const ms = Math.max(0, Math.min(now - this.#frameAt, LONGEST_FRAME_MS));
    this.#frameAt = now;
    const scene = playhead.advance(this.#playing ? (ms / 1000) * this.#speed : 0);
    presenter.occupants = playhead.occupants;
    if (scene) presenter.show(scene, now);
    if (playhead.ended) this.#playing = false;

    const time = `${formatTime(playhead.seconds)} / ${formatTime(playhead.length)}`;
    slider.valueAsNumber = playhead.seconds;
    if (slider.ariaValueText !== time) slider.ariaValueText = time;
    setText(byId('replay-time'), time);
    setText(byId('toggle'), this.#playing ? 'Pause' : playhead.ended ? 'Again' : 'Play');
    setText(byId('speed'), `${this.#speed}×`);
    setVisible(byId('ending'), playhead.ended);
  }

  /** @type {(id: string, seconds: number) => Promise<void>} */
  async #load(id, seconds) {
    const response = await request(`matches/${encodeURIComponent(id)}/replay`);
    const replay = await readReplay(new Uint8Array(await response.arrayBuffer()));
    const { signal } = this.#listening;
    if (signal.aborted) return;
    const playhead = new Playhead(replay);
    /** @param {number} to */
    const seek = (to) =>
      (this.#showing = { playhead, presenter: new MatchPresenter(replay, playhead.seek(to)) });
    const toggle = () => {
      if (playhead.ended) seek(0);
      this.#playing = !this.#playing;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (event.altKey || event.metaKey || document.querySelector('dialog[open]')) return;
      const skip = { ArrowLeft: -SKIP_SECONDS, ArrowRight: SKIP_SECONDS }[event.code];
      if (skip) seek(playhead.seconds + skip);
      else if (event.code === 'Space' && !(event.target instanceof HTMLButtonElement)) toggle();
      else return;
      event.preventDefault();
    };

    seek(seconds);
    slider.max = String(playhead.length);
    slider.oninput = () =>
      seek(slider.valueAsNumber > playhead.length - 0.01 ? Infinity : slider.valueAsNumber);
    byId('toggle').onclick = toggle;
    byId('speed').onclick = () => (this.#speed = SPEEDS[(SPEEDS.indexOf(this.#speed) + 1) % SPEEDS.length]);
    addEventListener('keydown', press, { signal });
    // A link made while paused opens at that moment.
    const moment = () => (this.#playing || playhead.ended ? '' : `&t=${Math.floor(playhead.seconds)}`);
    shareLink = () => absoluteUrl(`?replay=${encodeURIComponent(id)}${moment()}`);
    setText(byId('ending-verdict'), verdict(replay.result));
    setText(byId('ending-reason'), replay.result.reason);
    setVisible(byId('countdown'), false);
    setVisible(byId('paused'), false);
    document.title = 'Replay · brickpong';
    showScreen('match');
  }
}
