/** @import { Activity } from '../../types/client' */

import { address, messageOf, request } from '../api.js';
import { Stage } from '../play/stage.js';
import { copyButton } from '../ui/clipboard.js';
import { byId, setText, setVisible, showScreen } from '../ui/dom.js';
import { showFailure } from '../ui/failure.js';
import { verdict } from '../ui/results.js';
import { clock } from '../ui/words.js';
import { readReplay } from './file.js';
import { Reel } from './reel.js';

const SPEEDS = [1, 2, 4, 0.25, 0.5];
const SKIP_SECONDS = 5;
/** After a hidden tab or a stall, the replay carries on from where it was. */
const LONGEST_FRAME_MS = 250;

const slider = byId('seek', HTMLInputElement);
let shareLink = () => '';
copyButton(byId('share'), () => shareLink());

/**
 * Plays a stored match on the ordinary stage.
 * @implements {Activity}
 */
export class Viewer {
  #listening = new AbortController();
  /** @type {{ reel: Reel, stage: Stage } | null} */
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
    const { reel, stage } = this.#showing;
    const ms = Math.max(0, Math.min(now - this.#frameAt, LONGEST_FRAME_MS));
    this.#frameAt = now;
    const scene = reel.advance(this.#playing ? (ms / 1000) * this.#speed : 0);
    stage.entrants = reel.entrants;
    if (scene) stage.show(scene, now);
    if (reel.ended) this.#playing = false;

    const time = `${clock(reel.seconds)} / ${clock(reel.length)}`;
    slider.valueAsNumber = reel.seconds;
    if (slider.ariaValueText !== time) slider.ariaValueText = time;
    setText(byId('replay-time'), time);
    setText(byId('toggle'), this.#playing ? 'Pause' : reel.ended ? 'Again' : 'Play');
    setText(byId('speed'), `${this.#speed}×`);
    setVisible(byId('ending'), reel.ended);
  }

  /** @type {(id: string, seconds: number) => Promise<void>} */
  async #load(id, seconds) {
    const response = await request(`matches/${encodeURIComponent(id)}/replay`);
    const replay = await readReplay(new Uint8Array(await response.arrayBuffer()));
    const { signal } = this.#listening;
    if (signal.aborted) return;
    const reel = new Reel(replay);
    /** @param {number} to */
    const seek = (to) => (this.#showing = { reel, stage: new Stage(replay, reel.seek(to)) });
    const toggle = () => {
      if (reel.ended) seek(0);
      this.#playing = !this.#playing;
    };
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      if (event.altKey || event.metaKey || document.querySelector('dialog[open]')) return;
      const skip = { ArrowLeft: -SKIP_SECONDS, ArrowRight: SKIP_SECONDS }[event.code];
      if (skip) seek(reel.seconds + skip);
      else if (event.code === 'Space' && !(event.target instanceof HTMLButtonElement)) toggle();
      else return;
      event.preventDefault();
    };

    seek(seconds);
    slider.max = String(reel.length);
    slider.oninput = () => seek(slider.valueAsNumber > reel.length - 0.01 ? Infinity : slider.valueAsNumber);
    byId('toggle').onclick = toggle;
    byId('speed').onclick = () => (this.#speed = SPEEDS[(SPEEDS.indexOf(this.#speed) + 1) % SPEEDS.length]);
    addEventListener('keydown', press, { signal });
    // A link made while paused opens at that moment.
    const moment = () => (this.#playing || reel.ended ? '' : `&t=${Math.floor(reel.seconds)}`);
    shareLink = () => address(`?replay=${encodeURIComponent(id)}${moment()}`);
    setText(byId('ending-verdict'), verdict(replay.result));
    setText(byId('ending-reason'), replay.result.reason);
    setVisible(byId('countdown'), false);
    setVisible(byId('paused'), false);
    document.title = 'Replay · brickpong';
    showScreen('match');
  }
}
